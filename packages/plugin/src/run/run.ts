import {
  type ChangeRange,
  type TargetId,
  UserError,
  type WholeTarget,
  type Workspace,
} from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { parseNxArguments } from '../tasks/arguments';
import { withStartedWitnesses } from '../tasks/reselect';
import { analyseForRun, selectionForRun, unwiredWarnings, type RunSelection } from '../tasks/select-for-run';
import { excludedProjects } from '../tasks/started';
import { includes } from '../tasks/task-id';
import { askNx } from '../workspace/ask-nx';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { affectedTargets, withNewImports } from './affected';
import { isDivisible } from './commands';
import { graphOf, prerequisiteFinder } from './prerequisites';
import { runSelection, type RunOptions } from './run-selection';
import { agreedShard } from './shard';
import { reasonToSkipCache } from './unregistered';
import { withUnlistedTests } from './unlisted-tests';

/** Selects the tests for a change and runs them. Resolves to whether they all passed. */
export async function run(cwd: string, range: ChangeRange, options: RunOptions): Promise<boolean> {
  const args = parseNxArguments(['run-many', ...(options.nxArgs ?? [])]);
  if (args.targets.length > 0 || Object.values(args.range).some(Boolean))
    throw new UserError('The targets and the range decide the selection: give them before the "--".');
  const cached = await loadWorkspace(await openSnapshot(findWorkspaceRoot(cwd)));
  // Shards must agree on what is affected, and each may have cached Nx's graph at another commit.
  const mayDisagree = options.shard !== undefined && cached.editedSinceComputed.length > 0;
  const workspace = mayDisagree ? (await askNx(cached.root)).workspace : cached;
  const { root } = workspace;
  const excluded = excludedProjects(args.exclude, graphOf(workspace.projects).nodes, root);
  const isWanted = ({ project }: TargetId) => !excluded.has(project);
  const analysis = await withStartedWitnesses(
    await analyseForRun(workspace, range, options.targets, args),
    isWanted,
  );
  const chosen = await selectionForRun(analysis, args);
  const { selection, assumptions, causes } = chosen;

  const projects = await withNewImports(analysis);
  const prerequisitesOf = prerequisiteFinder(analysis.targets, projects, {
    configuration: args.configuration,
    root,
  });
  const affected = (await affectedTargets(analysis, projects, prerequisitesOf)).filter(isWanted);

  // As whole targets, they are not started by every shard. An atomized task needs no wiring.
  const started = selection.targets.filter(({ selected }) => selected.length > 0);
  const unwired = options.atomized ? [] : chosen.unwired.filter((target) => includes(started, target));
  const whole = [...unwired, ...failingUnselected(affected, chosen, workspace)];
  const { shard, warnings } = agreedShard(options.shard, chosen.accidents);
  const uncached = reasonToSkipCache(causes, workspace);
  const isTyped = (flag: RegExp) => options.nxArgs?.some((arg) => flag.test(arg));
  const takesArguments = args.forwarded.length > 0 || isTyped(/^--exclude-?task-?dependencies/i);
  const work = {
    selection: {
      ...selection,
      targets: selection.targets.filter((target) => !includes(whole, target)),
      wholeTargets: [...selection.wholeTargets, ...whole],
      warnings: [
        ...selection.warnings,
        ...unwiredWarnings(unwired),
        ...warnings,
        ...(uncached ? [uncached] : []),
      ],
    },
    assumptions,
    causes,
    affected: {
      tasks: affected.filter((task) => includes(selection.targets, task) && !includes(whole, task)),
      prerequisitesOf,
      mayStartAlone: (task: TargetId) => !takesArguments && isWanted(task),
      withUnlistedTests: (tasks: readonly TargetId[]) => withUnlistedTests(tasks, analysis),
    },
  };
  const nxArgs = [...(uncached ? ['--skip-nx-cache'] : []), ...(options.nxArgs ?? [])];
  return runSelection(work, workspace, { ...options, nxArgs, shard });
}

/** The affected targets that the selection leaves out, though they can fail while each of their tests passes. */
function failingUnselected(
  affected: readonly TargetId[],
  { selection, opaque }: RunSelection,
  workspace: Workspace,
): WholeTarget[] {
  const narrowable = selection.targets.flatMap((target) => {
    const id = { project: target.project, target: target.target };
    if (target.selected.length > 0) return [];
    if (target.skipped.length === 0)
      return { ...id, reason: 'It has no test file, which its runner may not accept.' };
    return isDivisible(target, workspace) ? [] : { ...id, reason: 'It enforces coverage thresholds.' };
  });
  const unlisted = opaque.filter((target) => !includes(selection.wholeTargets, target));
  return [...unlisted, ...narrowable].filter((target) => includes(affected, target));
}
