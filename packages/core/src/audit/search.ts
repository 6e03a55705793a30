import type { TargetId } from '../model/test-target';
import type { Subject } from './sample';

export interface TestFile extends TargetId {
  readonly file: string;
}

/** A test file, and the functions whose breakage the selection says that it cannot observe. */
export interface Claim extends TestFile {
  readonly skippedFor: readonly Subject[];
}

/** Runs these files, all of one target, with these functions broken. */
export type Trial = (tests: readonly TestFile[], broken: readonly Subject[]) => Promise<Outcome>;

export interface Outcome {
  readonly passed: boolean;
  /** The end of what the run printed. */
  readonly output: string;
}

export type Finding = { readonly test: TestFile; readonly output: string } & (
  | { readonly kind: 'miss'; readonly subject: Subject }
  /** `unstable`: it failed, but did not again with any one function broken. */
  | { readonly kind: 'already-failing' | 'unstable' }
);

/** The claims of one target that name the same functions. One run checks them all. */
export function groupClaims(claims: readonly Claim[]): Claim[][] {
  const groups = new Map<string, Claim[]>();
  for (const claim of claims.filter(({ skippedFor }) => skippedFor.length > 0)) {
    const key = JSON.stringify([
      claim.project,
      claim.target,
      claim.skippedFor.map(({ id, line }) => [id, line]),
    ]);
    groups.set(key, [...(groups.get(key) ?? []), claim]);
  }
  return [...groups.values()];
}

/**
 * Runs a group once with all of its functions broken together, so that a sound selection costs one run of each test
 * file however large the sample is. Only a failure is narrowed down, by halves, to one file and one function.
 */
export async function checkGroup(group: readonly Claim[], trial: Trial): Promise<Finding[]> {
  const subjects = group[0]?.skippedFor ?? [];
  const findings: Finding[] = [];
  for (const { item: claim, output } of await failuresAmong(group, (tests) => trial(tests, subjects))) {
    const test = { project: claim.project, target: claim.target, file: claim.file };
    const unbroken = await trial([test], []);
    if (!unbroken.passed) {
      findings.push({ kind: 'already-failing', test, output: unbroken.output });
      continue;
    }
    const causes = await failuresAmong(subjects, (broken) => trial([test], broken));
    if (causes.length === 0) findings.push({ kind: 'unstable', test, output });
    for (const cause of causes)
      findings.push({ kind: 'miss', test, subject: cause.item, output: cause.output });
  }
  return findings;
}

async function failuresAmong<Item>(
  items: readonly Item[],
  run: (items: readonly Item[]) => Promise<Outcome>,
): Promise<{ item: Item; output: string }[]> {
  const { passed, output } = await run(items);
  if (passed) return [];
  if (items.length === 1) return items.map((item) => ({ item, output }));
  const middle = items.length >> 1;
  return [
    ...(await failuresAmong(items.slice(0, middle), run)),
    ...(await failuresAmong(items.slice(middle), run)),
  ];
}

const CONTROL_ATTEMPTS = 5;

/** A selected test that passes, and fails once the sample is broken. It shows that the tests run the broken code. */
export async function findControl(
  claims: readonly Claim[],
  subjects: readonly Subject[],
  trial: Trial,
): Promise<TestFile | undefined> {
  const likeliest = claims
    .filter(({ skippedFor }) => skippedFor.length < subjects.length)
    .sort((a, b) => a.skippedFor.length - b.skippedFor.length);
  for (const { skippedFor, ...test } of likeliest.slice(0, CONTROL_ATTEMPTS)) {
    const selecting = subjects.filter((subject) => !skippedFor.includes(subject));
    if (!(await trial([test], selecting)).passed && (await trial([test], [])).passed) return test;
  }
  return undefined;
}
