import type { Snapshot } from '../model/snapshot';
import { askGit } from './git';

/** By file of the working tree, the numbers of the lines that match. `pattern` is a POSIX extended regular expression. */
export async function linesMatching(
  { root, files }: Snapshot,
  pattern: string,
  globs: readonly string[],
): Promise<Map<string, number[]>> {
  const flags = ['--untracked', '-I', '-z', '-n', '-o', '--no-color', '--no-column', '--no-full-name', '-E'];
  const output = await askGit(root, ['grep', ...flags, '-e', pattern, '--', ...globs]);
  const found = new Map<string, number[]>();
  for (const [, path = '', line] of (output ?? '').matchAll(/([^\0\n]+)\0(\d+)\0.*/g)) {
    if (files.has(path)) found.set(path, [...(found.get(path) ?? []), Number(line)]);
  }
  return found;
}
