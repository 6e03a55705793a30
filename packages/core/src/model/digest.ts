import { hash } from 'node:crypto';

/** A digest of anything that JSON can hold. */
export function digestOf(value: unknown): string {
  return hash('sha1', JSON.stringify(value));
}

/** The first 64 bits of a digest or a blob id in hexadecimal, for what is stored by the thousand. */
export function shortened(digest: string): string {
  return digest.slice(0, 16);
}
