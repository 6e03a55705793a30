import { once, type Snapshot, type TaskTrace, type TestTarget, type Workspace } from '@nx-impact/core/model';
import { treeFinder } from '@nx-impact/core/records';
import { ProjectGraph } from '@nx-impact/core/select';
import { digestOfValue } from '@nx-impact/core/trace';
import type { TracedTask } from '../records/traces';
import { unlistedFiles } from '../run/unlisted-tests';
import { taskName } from '../tasks/task-id';
import { reportKey } from './report-key';
import { addNotes, type Note } from './reports';

interface Sealed {
  readonly workspace: Workspace;
  readonly workingTree: Snapshot;
  readonly targets: readonly TestTarget[];
  readonly traces: readonly TaskTrace[];
}

const SKIP_VARIABLE = 'NX_SKIP_NX_CACHE';

/** Notes the reports of the tasks that passed, under the files as each task saw them. */
export async function noteReports(tasks: readonly TracedTask[], sealed: Sealed): Promise<void> {
  const { workspace, workingTree, targets, traces } = sealed;
  const projects = new ProjectGraph(workspace.projects);
  const treeOf = treeFinder(workingTree);
  const listOthers = once(() => unlistedFiles(workingTree));
  const notes: Note[] = [];
  for (const { hash, hasPassed, args, carried, ...task } of tasks) {
    const target = targets.find((each) => taskName(each) === taskName(task));
    const [trace, another] = traces.filter((each) => taskName(each) === taskName(task));
    // An argument may change the report, and no record.
    if (!hash || !hasPassed || args.length > 0 || target?.kind !== 'narrowable') continue;
    if (!trace || another || !target.suites.some(({ coverageFolders }) => coverageFolders)) continue;
    if (hasSkippedCache(trace)) continue;

    const ran = new Map(trace.files.map((entry) => [entry.file, entry]));
    const runOf = (test: string) => {
      const entry = ran.get(test);
      if (!entry) return carried[test];
      return entry.result === 'passed' && entry.coverage !== undefined ? trace.variables.salt : undefined;
    };
    const tree = await treeOf(trace);
    const disk = { root: workspace.root, unlisted: await listOthers(), projects };
    const key = tree && reportKey(target, runOf, { ...disk, files: tree.snapshot.files });
    if (key) notes.push([key, hash]);
  }
  if (notes.length > 0) addNotes(workspace.root, notes);
}

/** Nx then stores nothing, so an entry with the task's hash is that of another run. */
function hasSkippedCache({ variables: { salt, digests } }: TaskTrace): boolean {
  return digests[SKIP_VARIABLE] === digestOfValue(salt, SKIP_VARIABLE, 'true');
}
