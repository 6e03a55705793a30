import { createReadStream } from 'node:fs';
import { UserError } from '@nx-impact/core/model';

/** The text of a file, or for `-` of standard input. Past `limit` bytes it is refused. */
export async function readInput(path: string, limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      if ((size += chunk.length) > limit) break;
    }
  } catch (error) {
    throw new UserError(`Could not read ${path} (${(error as Error).message}): check the path.`);
  }
  if (size > limit)
    throw new UserError(`${path} is over the limit of ${limit / 1e6} MB: give a smaller file.`);
  const bytes = Buffer.concat(chunks);
  // Windows PowerShell's `>` writes UTF-16. Either decoder drops the byte-order mark.
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}
