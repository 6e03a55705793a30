import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './commands';

const functionBody = /^export (async )?function [^{};]*\{$/m;
const notSource =
  /\.(spec|test|test-d|d|config)\.ts$|(^|\/)(examples?|docs|apps|tools|scripts|e2e|mocks?|__\w+__)\//;

/** `count` library files with an exported function, evenly spread over the repository. */
export function editableFiles(root: string, count: number): string[] {
  const files = git(root, 'grep', '-l', '-z', '-E', '^export (async )?function [^{};]*\\{$', '--', '*.ts')
    .split('\0')
    .filter((file) => file && !notSource.test(file));
  if (files.length === 0) throw new Error(`${root} has no exported function to edit.`);
  return Array.from({ length: count }, (_, i) => files[Math.floor(((i + 0.5) * files.length) / count)]!);
}

let edits = 0;

/** Puts a statement that no cache has seen into the file's first exported function, for the time of `action`. */
export async function withEdit<Result>(
  root: string,
  file: string,
  action: () => Promise<Result>,
): Promise<Result> {
  const path = join(root, file);
  const original = readFileSync(path, 'utf8');
  writeFileSync(path, original.replace(functionBody, `$&\n  console.debug(${++edits});`));
  try {
    return await action();
  } finally {
    writeFileSync(path, original);
  }
}
