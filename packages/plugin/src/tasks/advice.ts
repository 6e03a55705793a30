// What to tell a user about tests that depend on files of which Nx does not know. It is loaded by every Nx command.
import type { Advice } from '@nx-impact/runners/narrowing';

const NAMED = 5;
const NAMED_TASKS = 10;

/** The first few names, and the count of the rest. */
export function someOf(all: readonly string[]): string {
  const names = [...new Set(all)];
  const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
  return names.slice(0, NAMED).join(', ') + more;
}

export function findingsOf(advice: readonly Advice[]): string[] {
  const more =
    advice.length > NAMED_TASKS ? [`So do the tests of ${advice.length - NAMED_TASKS} more targets.`] : [];
  return [...advice.slice(0, NAMED_TASKS).map(({ finding }) => finding), ...more];
}

/** Where to put which line. One line serves all the tasks that the option `dependencies` can mend. */
export function mendingLines(advice: readonly Advice[]): string[] {
  const testsByPath = new Map<string, string[]>();
  for (const { mend } of advice) {
    if (typeof mend === 'string') continue;
    for (const path of mend.paths) testsByPath.set(path, [...(testsByPath.get(path) ?? []), ...mend.tests]);
  }
  const pathsByTests = new Map<string, string[]>();
  for (const [path, tests] of testsByPath) {
    const list = jsonList([...new Set(tests)].sort());
    pathsByTests.set(list, [...(pathsByTests.get(list) ?? []), path]);
  }
  const entries = Array.from(
    pathsByTests,
    ([tests, paths]) => `{ "tests": ${tests}, "paths": ${jsonList(paths)} }`,
  );
  const option =
    entries.length > 0
      ? [`Add to the option "dependencies" of nx-impact in nx.json: ${entries.join(', ')}`]
      : [];
  return [...option, ...new Set(advice.flatMap(({ mend }) => (typeof mend === 'string' ? mend : [])))];
}

export function jsonList(items: readonly unknown[]): string {
  return `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
}
