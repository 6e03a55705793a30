import { buildGraph } from '@nx-impact/core/graph';
import type { ChangeRange, Comparison, Snapshot, Workspace } from '@nx-impact/core/model';
import { compareRevisions, openSnapshot } from '@nx-impact/core/snapshot';
import { layoutChanges, type Both, type Survey } from '@nx-impact/core/verify';
import { variablesOf } from '@nx-impact/runners/verify';
import { analyse } from '../analysis/analyse';
import { withScratchFolder } from '../scratch/folder';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { refuseUnknownTargets } from '../workspace/target-names';
import { findChanges, isProductCode } from './find-changes';
import { judgeAll, OUT_OF_TIME } from './judge-all';
import { place, type Placed } from './placing';
import { prepare } from './prepare';
import type { Verification, VerifiedFunction } from './result';
import { ReadRevision, Verifiers } from './revisions';
import { withoutSecrets } from './secrets';
import { withStage } from './stage';
import { Tests } from './tests';
import type { Work } from './work';

export interface VerifyRequest {
  readonly cwd: string;
  readonly range: ChangeRange;
  readonly targets?: readonly string[] | undefined;
  readonly budgetSeconds: number;
  progress(message: string): void;
}

/** The share of the time that is left which the tests get before any function is compared. */
const CAPTURING_SHARE = 0.4;

/** Runs the old and the new version of each changed function on the same inputs. */
export async function verify(request: VerifyRequest): Promise<Verification> {
  const { cwd, range, targets, progress } = request;
  const deadline = Date.now() + request.budgetSeconds * 1000;
  const workingTree = await openSnapshot(findWorkspaceRoot(cwd));
  const workspace = await loadWorkspace(workingTree);
  refuseUnknownTargets(workspace, targets);
  const comparison = await compare(range, workspace, workingTree);
  const files = comparison.changes.map(({ path }) => path).filter(isProductCode);
  if (files.length === 0) return { functions: [] };

  const verifiers = new Verifiers(workspace, workingTree);
  try {
    progress('Looking for changed functions');
    const read = async (snapshot: Snapshot) =>
      new ReadRevision(snapshot, await buildGraph(snapshot, workspace), verifiers);
    const revisions = { old: await read(comparison.base), new: await read(comparison.head) };
    const { candidates, settled, surveys } = await findChanges(files, revisions);
    if (candidates.length === 0) return inOrder(settled);

    progress('Looking for the tests that call them');
    // A test that has already passed is skipped by its record, and still has arguments to give.
    const analysis = await analyse({ cwd, range, targets, workspace, records: false });
    const functions = place(candidates, analysis, revisions.new.reach, workingTree);
    progress('Making a scratch copy');
    const judged = await withScratchFolder('verify', (temp) =>
      withStage(comparison, workingTree, (stage) => {
        const scratch = { root: stage.root, temp, deadline };
        return runAll(functions, surveys, { stage, scratch, verifiers, revisions, progress });
      }),
    );
    return inOrder([...settled, ...judged]);
  } finally {
    await verifiers.close();
  }
}

/** Named files have no old version of their own, so they are compared with the base. */
async function compare(
  range: ChangeRange,
  { root, defaultBase }: Workspace,
  workingTree: Snapshot,
): Promise<Comparison> {
  const all = await compareRevisions(root, { ...range, files: undefined }, defaultBase, workingTree);
  if (!range.files) return all;
  const named = new Set(
    (await compareRevisions(root, range, defaultBase, workingTree)).changes.map(({ path }) => path),
  );
  return { ...all, changes: all.changes.filter(({ path }) => named.has(path)) };
}

async function runAll(
  functions: readonly Placed[],
  surveys: readonly Both<Survey>[],
  work: Work,
): Promise<VerifiedFunction[]> {
  work.progress('Reading their types');
  const prepared = await prepare(functions, work);
  const runnable = prepared.filter(({ refusal }) => !refusal);
  const tests = new Tests(work);
  await tests.capture(
    runnable.map(({ placed }) => placed),
    Date.now() + CAPTURING_SHARE * (work.scratch.deadline - Date.now()),
  );
  const rulings = await judgeAll(runnable, tests, layoutChanges(surveys), work);
  const notices = await tests.notices(
    new Map([...rulings].filter(([, { judgement }]) => judgement.verdict === 'differs')),
  );
  return prepared.map(({ placed, refusal }) => {
    const { id, file, versions, bench } = placed;
    const judgement = refusal ?? rulings.get(placed)?.judgement ?? OUT_OF_TIME;
    const verified = { id, file, line: versions.new.line, ...judgement, tests: notices.get(placed) };
    return withoutSecrets(verified, [process.env, bench ? variablesOf(bench, work.scratch.root) : {}]);
  });
}

function inOrder(functions: readonly VerifiedFunction[]): Verification {
  return {
    functions: functions.toSorted((one, other) =>
      one.file === other.file ? one.line - other.line : one.file < other.file ? -1 : 1,
    ),
  };
}
