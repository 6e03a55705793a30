// Reads lcov reports as sets of facts, so that two can be compared.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** Each entry names a line, a function or a branch of a file, and says whether it is covered. */
export type Report = ReadonlySet<string>;

const HITS = /^(DA:\d+,|BRDA:\d+,\d+,\d+,|FNDA:)[1-9]\d*/;

/** Joins every `lcov.info` in the folder. It is empty if there is none. */
export function readReport(folder: string): Report {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const entries = new Set<string>();
  for (const name of names.filter((other) => basename(other) === 'lcov.info')) {
    let source = '';
    for (const line of readFileSync(join(folder, name), 'utf8').split(/\r?\n/)) {
      if (line.startsWith('SF:')) source = line.slice('SF:'.length);
      if (/^(DA|BRDA|FN|FNDA):/.test(line)) entries.add(`${source} ${line.replace(HITS, '$1covered')}`);
    }
  }
  return entries;
}

/** The entries that only one of the two has. */
export function differences(one: Report, other: Report): string[] {
  return [...one, ...other].filter((entry) => one.has(entry) !== other.has(entry));
}
