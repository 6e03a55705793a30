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

/** A shared file, such as a package manager's settings, concerns every target. One finding then stands for all. */
export function findingsOf(advice: readonly Advice[], shown = NAMED_TASKS): string[] {
  const byFiles = new Map<string, string>();
  for (const { finding, mend } of advice) {
    const files = typeof mend === 'string' ? finding : jsonList(mend.paths);
    if (!byFiles.has(files)) byFiles.set(files, finding);
  }
  const findings = [...byFiles.values()].slice(0, shown);
  const others = advice.length - findings.length;
  if (others === 0) return findings;
  return [...findings, `So do the tests of ${others} more ${others === 1 ? 'target' : 'targets'}.`];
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
    const list = jsonList(withoutCovered(tests).sort());
    pathsByTests.set(list, [...(pathsByTests.get(list) ?? []), path]);
  }
  const entries = Array.from(
    pathsByTests,
    ([tests, paths]) => `{ "tests": ${tests}, "paths": ${jsonList(withoutCovered(paths))} }`,
  );
  const option =
    entries.length > 0
      ? [`Add to the option "dependencies" of nx-impact in nx.json: ${entries.join(', ')}`]
      : [];
  return [...option, ...new Set(advice.flatMap(({ mend }) => (typeof mend === 'string' ? mend : [])))];
}

/** Leaves out what lies in a folder that another entry names whole. */
function withoutCovered(globs: readonly string[]): string[] {
  const folders = globs.filter((glob) => glob.endsWith('/**'));
  const isCovered = (glob: string) =>
    folders.some((each) => each !== glob && glob.startsWith(each.slice(0, -2)));
  return [...new Set(globs)].filter((glob) => !isCovered(glob));
}

export function jsonList(items: readonly unknown[]): string {
  return `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
}
