import type { Difference, EnclosingComparison, UntrackedChanges } from '../model/packages';
import type { Comparison } from '../model/snapshot';
import type { TestTarget } from '../model/test-target';
import type { Workspace } from '../model/workspace';
import { diffPackages } from '../packages/diff';
import { diffLockfiles, type LockedChanges } from '../packages/locked';
import type { ProjectGraph } from '../select/project-graph';
import { installScriptRegenerations } from './install-scripts';
import { prismaRegenerations } from './prisma';
import { diffTasks, type TaskChanges } from './tasks';

export interface UntrackedRequest {
  readonly comparison: Comparison;
  readonly enclosing: EnclosingComparison | undefined;
  readonly workspace: Workspace;
  readonly projects: ProjectGraph;
  readonly targets: readonly TestTarget[];
}

export interface Untracked extends UntrackedChanges {
  readonly locked: LockedChanges;
  readonly tasks: TaskChanges;
  /** Whether a package is surely installed or generated differently. */
  readonly changesPackages: boolean;
}

/** What git does not hold is installed or generated. It differs if what it is made from does. */
export async function diffUntracked({
  comparison,
  enclosing,
  workspace,
  projects,
  targets,
}: UntrackedRequest): Promise<Untracked> {
  const locked = await diffLockfiles(comparison, enclosing);
  const request = { comparison, workspace, locked };
  const hasChanges = comparison.changes.length > 0 || locked.any;
  const tasks = await diffTasks(request, projects, hasChanges ? targets : []);
  const scripted = hasChanges
    ? [...(await prismaRegenerations(request)), ...(await installScriptRegenerations(request))]
    : [];

  const generated = new Map<string, Difference>();
  const regenerations = [...scripted, ...tasks.regenerations];
  for (const { cause, packages } of regenerations) {
    for (const name of packages) if (!generated.has(name)) generated.set(name, cause);
  }
  const suites = targets.flatMap((target) => (target.kind === 'narrowable' ? target.suites : []));
  const runnerPackages = new Set(suites.flatMap((suite) => suite.packages));
  return {
    locked,
    tasks,
    packages: await diffPackages(comparison, { enclosing, locked, generated, runnerPackages }),
    outputs: [...scripted, ...tasks.outputs],
    changesPackages:
      locked.any || regenerations.some(({ isDoubt, packages }) => !isDoubt && packages.length > 0),
  };
}
