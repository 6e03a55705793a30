import {
  type ChangeRange,
  type TargetId,
  UserError,
  type WholeTarget,
  type Workspace,
} from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { argumentsThatMatter, say } from '@nx-impact/runners/narrowing';
import { type Analysis, recordOptions } from '../analysis/analyse';
import { withIdleMarked } from '../idle/candidates';
import { parseNxArguments } from '../tasks/arguments';
import { causesOf } from '../tasks/causes';
import { judgedAgain, withStartedWitnesses } from '../tasks/reselect';
import { analyseForRun, selectionForRun, unwiredWarnings, type RunSelection } from '../tasks/select-for-run';
import { excludedProjects } from '../tasks/started';
import { includes } from '../tasks/task-id';
import { askNx } from '../workspace/ask-nx';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { affectedTargets, withNewImports } from './affected';
import { isDivisible } from './commands';
import { mustStart } from './must-start';
import { graphOf, prerequisiteFinder } from './prerequisites';
import { runSelection, type RunOptions } from './run-selection';
import { agreedShard, EVERYTHING, fingerprintOf, partOf, shareOf } from './shard';
import { reasonToSkipCache } from './unregistered';
import { withUnlistedTests } from './unlisted-tests';

/** Selects the tests for a change and runs them. Resolves to whether they all passed. */
export async function run(cwd: string, range: ChangeRange, options: RunOptions): Promise<boolean> {
  const args = parseNxArguments(['run-many', ...(options.nxArgs ?? [])]);
  if (args.targets.length > 0 || Object.values(args.range).some(Boolean))
    throw new UserError('The targets and the range decide the selection: give them before the "--".');
  const isSharded = options.shard !== undefined && options.shard.count > 1;
  const workspace = await workspaceFor(cwd, isSharded);
  const { root } = workspace;
  const excluded = excludedProjects(args.exclude, graphOf(workspace.projects).nodes, root);
  const isWanted = ({ project }: TargetId) => !excluded.has(project);
  // Shards may hold different records, so they divide the work among them before they ask those.
  const common = await withStartedWitnesses(
    await analyseForRun(workspace, range, options.targets, args, !isSharded),
    isWanted,
  );
  const chosen = selectionForRun(common, args);

  const projects = await withNewImports(common);
  const { configuration } = args;
  const prerequisitesOf = prerequisiteFinder(common.targets, projects, { configuration, root });
  const affected = (await affectedTargets(common, projects, prerequisitesOf)).filter(isWanted);

  // As whole targets, they are not started by every shard. An atomized task needs no wiring.
  const started = chosen.selection.targets.filter(({ selected }) => selected.length > 0);
  const unwired = options.atomized ? [] : chosen.unwired.filter((target) => includes(started, target));
  const whole = [...unwired, ...failingUnselected(affected, chosen)];
  const selectionOf = (analysis: Analysis) => {
    const { selection } = selectionForRun(analysis, args);
    const targets = selection.targets.filter((target) => !includes(whole, target));
    return { ...selection, targets, wholeTargets: [...selection.wholeTargets, ...whole] };
  };

  const { shard, warnings } = agreedShard(options.shard, chosen.accidents);
  const toDivide = isSharded && shard ? selectionOf(common) : undefined;
  if (shard && toDivide) say(`shard ${shard.index}/${shard.count} of selection ${fingerprintOf(toDivide)}`);
  const share = shard && toDivide ? shareOf(toDivide, shard, isDivisible, options.timings) : EVERYTHING;
  const matters = argumentsThatMatter(args.forwarded);
  const records =
    isSharded && recordOptions(common.workspace, common.comparison.head, matters, { isOwn: share.isOwn });
  const analysis = records ? await judgedAgain({ ...common, records }, isWanted) : common;

  const selection = partOf(selectionOf(analysis), share);
  const causes = await causesOf(analysis);
  const uncached = reasonToSkipCache(causes, workspace);
  const isTyped = (flag: RegExp) => options.nxArgs?.some((arg) => flag.test(arg));
  const takesArguments = args.forwarded.length > 0 || isTyped(/^--exclude-?task-?dependencies/i);
  const narrowedAffected = affected.filter((task) => includes(selection.targets, task));
  const expected = selection.targets.filter(isWanted).filter((target) => {
    const isAffected = includes(narrowedAffected, target);
    return mustStart(target, { isAffected, isHome: share.isHome(target), records: analysis.records });
  });
  const work = {
    selection: {
      ...selection,
      targets: await withIdleMarked(selection.targets, analysis, (target) => includes(expected, target)),
      warnings: [
        ...selection.warnings,
        ...unwiredWarnings(unwired),
        ...warnings,
        ...(uncached ? [uncached] : []),
      ],
    },
    assumptions: chosen.assumptions,
    causes,
    isHome: share.isHome,
    affected: {
      tasks: narrowedAffected,
      prerequisitesOf,
      mustStart: expected,
      mayStartAlone: (task: TargetId) => !takesArguments && isWanted(task),
      withUnlistedTests: (tasks: readonly TargetId[]) => withUnlistedTests(tasks, analysis),
    },
  };
  const nxArgs = [...(uncached ? ['--skip-nx-cache'] : []), ...(options.nxArgs ?? [])];
  return runSelection(work, workspace, { ...options, nxArgs, shard });
}

async function workspaceFor(cwd: string, isSharded: boolean): Promise<Workspace> {
  const cached = await loadWorkspace(await openSnapshot(findWorkspaceRoot(cwd)));
  // Shards must agree on what is affected, and each may have cached Nx's graph at another commit.
  const mayDisagree = isSharded && cached.editedSinceComputed.length > 0;
  return mayDisagree ? (await askNx(cached.root)).workspace : cached;
}

/** The affected targets that the selection leaves out, though they can fail without a test that it knows. */
function failingUnselected(
  affected: readonly TargetId[],
  { selection, opaque }: RunSelection,
): WholeTarget[] {
  const reason = 'It has no test file, which its runner may not accept.';
  const empty = selection.targets
    .filter(({ selected, skipped }) => selected.length + skipped.length === 0)
    .map(({ project, target }) => ({ project, target, reason }));
  const unlisted = opaque.filter((target) => !includes(selection.wholeTargets, target));
  return [...unlisted, ...empty].filter((target) => includes(affected, target));
}
