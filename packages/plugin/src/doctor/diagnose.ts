import type { PrecisionCost } from '@nx-impact/core/model';
import { precisionCosts } from '@nx-impact/core/select';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { MODE_VARIABLE } from '@nx-impact/runners/narrowing';
import { loadTestTargets, runners } from '@nx-impact/runners/targets';
import { findStaleCopies } from '../copied-inputs/find';
import { isOwnEntry } from '../generators/plugin-entry';
import { recordableTests, surveyRecords } from '../records/survey';
import { mendingLines } from '../tasks/advice';
import { consumerFinder, scheduleOf } from '../tasks/consumers';
import { viewOf } from '../tasks/nx-view';
import { askNx } from '../workspace/ask-nx';
import { findWorkspaceRoot } from '../workspace/root';
import { refuseUnknownTargets } from '../workspace/target-names';
import { overlookedAdvice } from './overlooked';
import { type RecordHealth, recordHealthOf } from './records';
import { runManyNotes } from './run-many';
import { healthOf, lacksWiring, type TargetHealth } from './targets';

export interface Diagnosis {
  readonly targets: readonly TargetHealth[];
  /** What holds for the whole workspace. */
  readonly notes: readonly string[];
  /** Missing where no target records. */
  readonly records?: RecordHealth | undefined;
  readonly costs: readonly PrecisionCost[];
}

/** Whether each test target would be narrowed. Nx is asked afresh, since only its own graph has the effective inputs. */
export async function diagnose(cwd: string, names?: readonly string[]): Promise<Diagnosis> {
  const root = findWorkspaceRoot(cwd);
  const workingTree = await openSnapshot(root);
  const { workspace, source } = await askNx(root, { withSource: true });
  const { graph, nxJson } = source!;
  const allNames = [...new Set(workspace.projects.flatMap(({ targets }) => Object.keys(targets)))];
  refuseUnknownTargets(workspace, names);

  // The user may have fixed a cause that the cache cannot see, and is asking whether that worked.
  for (const runner of runners) runner.forgetFailures?.(workingTree);
  const targets = await loadTestTargets(workspace, workingTree, names);
  const schedule = scheduleOf(graph, { targets: allNames, configuration: undefined }, root);
  const registered = nxJson.plugins?.some(isOwnEntry) ?? false;
  const recordable = workspace.options.record
    ? recordableTests(await surveyRecords(workspace, workingTree, targets))
    : [];
  const setting = {
    recordable,
    workspace,
    graph,
    nxJson,
    registered,
    consumersOf: consumerFinder(schedule, graph, targets),
    staleCopies: await findStaleCopies(targets, { graph, nxJson }, root),
    overlooked: await overlookedAdvice(targets, {
      workspace,
      workingTree,
      view: viewOf(graph, nxJson, workspace),
    }),
  };

  const mode = process.env[MODE_VARIABLE];
  const notes = [];
  if (mode === 'off') notes.push(`${MODE_VARIABLE}=off is set in this shell, so nothing is skipped.`);
  if (mode === 'shadow' || workspace.options.shadow) notes.push('Shadow mode is on, so nothing is skipped.');
  if (targets.some((target) => lacksWiring(target, setting)))
    notes.push('"nx g nx-impact:init" adds the plugin, the inputs and the lines in runner configs.');
  if (!workspace.options.record)
    notes.push('The option "record" is false, so tests are selected statically.');
  if (setting.overlooked.size > 0)
    notes.push(
      '"nx affected" fails when it leaves out a test that depends on the change.',
      ...mendingLines([...setting.overlooked.values()]),
    );
  const narrowable = targets.filter(({ kind }) => kind === 'narrowable');
  notes.push(...runManyNotes(workingTree, new Set(narrowable.map(({ target }) => target))));
  const costs = await precisionCosts(workingTree, workspace, targets);
  return {
    targets: targets.map((target) => healthOf(target, setting)),
    notes,
    records: recordHealthOf(recordable),
    costs,
  };
}
