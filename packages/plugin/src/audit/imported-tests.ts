import { posix } from 'node:path';

const RELATIVE_PATH = /(?<=["'`])\.\.?\/[^"'`\n]+/g;
const withoutExtension = (path: string): string => path.replace(/\.[cm]?[jt]sx?$/, '');

/** The `wanted` test files, and those among `all` that they take helpers from, however indirectly. */
export function withImportedTests(
  wanted: readonly string[],
  all: readonly string[],
  textOf: (file: string) => string,
): Set<string> {
  const byStem = new Map(all.map((file) => [withoutExtension(file), file]));
  const kept = new Set(wanted);
  for (const file of kept) {
    for (const [specifier] of textOf(file).matchAll(RELATIVE_PATH)) {
      const imported = byStem.get(withoutExtension(posix.join(posix.dirname(file), specifier)));
      if (imported) kept.add(imported);
    }
  }
  return kept;
}
