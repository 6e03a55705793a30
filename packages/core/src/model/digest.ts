import { createHash } from 'node:crypto';

/** A digest of anything that JSON can hold. */
export function digestOf(value: unknown): string {
  return createHash('sha1').update(JSON.stringify(value)).digest('hex');
}
