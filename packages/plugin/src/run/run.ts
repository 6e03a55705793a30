import { UserError } from '@nx-impact/core/model/error';
import type { ChangeRange } from '@nx-impact/core/model/snapshot';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { parseNxArguments } from '../tasks/arguments';
import { includes, selectForRun, unwiredWarnings } from '../tasks/select-for-run';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { runSelection, type RunOptions } from './run-selection';
import { agreedShard } from './shard';

/** Selects the tests for a change and runs them. Resolves to whether they all passed. */
export async function run(cwd: string, range: ChangeRange, options: RunOptions): Promise<boolean> {
  const args = parseNxArguments(['run-many', ...(options.nxArgs ?? [])]);
  if (args.targets.length > 0 || Object.values(args.range).some(Boolean))
    throw new UserError('The targets and the range decide the selection: give them before the "--".');
  const workspace = await loadWorkspace(await openSnapshot(findWorkspaceRoot(cwd)));
  const { selection, unwired, assumptions, accidents } = await selectForRun(
    workspace,
    range,
    options.targets,
    args,
  );

  // As whole targets, they are not started by every shard. An atomized task needs no wiring.
  const started = selection.targets.filter(({ selected }) => selected.length > 0);
  const whole = options.atomized ? [] : unwired.filter((target) => includes(started, target));
  const { shard, warnings } = agreedShard(options.shard, accidents);
  const wired = {
    ...selection,
    targets: selection.targets.filter((target) => !includes(whole, target)),
    wholeTargets: [...selection.wholeTargets, ...whole],
    warnings: [...selection.warnings, ...unwiredWarnings(whole), ...warnings],
  };
  return runSelection(wired, workspace, { ...options, shard, assumptions });
}
