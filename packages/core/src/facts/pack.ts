import { crc32 } from 'node:zlib';

// A pack is a line with a checksum, then one line for each file: its key, a tab, and its facts as JSON.

/** One line of a pack. It stays bytes until someone looks it up. */
export interface Line {
  readonly key: string;
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

const newline = 10;
const tab = 9;

export function createLine(key: string, json: string): Line {
  const bytes = Buffer.from(`${key}\t${json}\n`);
  return { key, bytes, start: 0, end: bytes.length };
}

export function valueOf({ bytes, start, end }: Line): unknown {
  return JSON.parse(bytes.toString('utf8', bytes.indexOf(tab, start) + 1, end));
}

export function sizeOf(lines: readonly Line[]): number {
  return lines.reduce((size, { start, end }) => size + end - start, 0);
}

export function encodePack(lines: readonly Line[]): Buffer {
  const body = Buffer.concat(lines.map(({ bytes, start, end }) => bytes.subarray(start, end)));
  return Buffer.concat([Buffer.from(`${crc32(body)}\n`), body]);
}

/** A pack that is cut short or damaged has no lines. */
export function decodePack(bytes: Buffer): Line[] {
  let start = bytes.indexOf(newline) + 1;
  if (bytes.toString('latin1', 0, start) !== `${crc32(bytes.subarray(start))}\n`) return [];
  const lines: Line[] = [];
  for (let end; (end = bytes.indexOf(newline, start) + 1); start = end) {
    lines.push({ key: bytes.toString('latin1', start, bytes.indexOf(tab, start)), bytes, start, end });
  }
  return lines;
}
