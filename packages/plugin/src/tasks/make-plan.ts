import { realpathSync } from 'node:fs';
import type { NxJsonConfiguration } from '@nx/devkit';
import type { Workspace } from '@nx-impact/core/model/workspace';
import type { Plan } from '@nx-impact/runners/narrowing/plan';
import { planVariables } from '@nx-impact/runners/narrowing/variables';
import { toWorkspace } from '../workspace/convert';
import { parseNxArguments, type NxArguments } from './arguments';
import { consumerFinder, scheduleOf } from './consumers';
import { handoverId, readHandover } from './handover';
import { inputsOf, type InputTest } from './inputs';
import { overlookedWarnings } from './overlooked';
import { planTasks } from './plan-tasks';
import { doubtAbout, usesBase } from './real-run';
import { mayRunTests, readComputedGraph } from './runs-tests';
import { includes, selectForRun, unwiredWarnings } from './select-for-run';

export interface PlanRequest {
  readonly id: string;
  readonly root: string;
  readonly nxJson: NxJsonConfiguration;
  /** Nx's command line, from the command on. */
  readonly args: readonly string[];
  readonly onDaemon: boolean;
}

/** Runs in a child process, with the environment that the hook saw. */
export async function makePlan({ id, root, nxJson, args: line, onDaemon }: PlanRequest): Promise<Plan> {
  const args = parseNxArguments(line);
  const graph = readComputedGraph(root);
  const workspace = toWorkspace(graph, nxJson, realpathSync.native(root));
  const { shadow, allowPartialCoverage } = workspace.options;
  const handed = handoverId(line);
  const handover = handed === undefined ? undefined : readHandover(handed);
  const isAffected = line[0] !== 'run-many';
  const mode = shadow ? 'shadow' : handover || isAffected ? 'narrow' : 'none';
  const refusal = doubtAbout(args);
  if (refusal) return { root: workspace.root, mode, refusal, assumes: {}, warnings: [], tasks: [] };

  const names = args.targets.filter((name) => mayRunTests(name, graph, nxJson));
  const { targets, assumptions, opaque, warnings } = handover
    ? { ...handover, opaque: [], warnings: [] }
    : await select(workspace, args, names, isAffected ? inputsOf(graph, nxJson) : undefined);
  // The daemon may hold an NX_BASE that the shell has since changed or dropped, or lack one that it has set.
  const seenBase = process.env['NX_BASE'] ?? '';
  const isRangeUnsure = onDaemon && !handover && usesBase(args.range);
  const isBaseUnsure = isRangeUnsure && !args.range.base;
  const planned = planTasks(targets, {
    graph,
    nxJson,
    configuration: args.configuration,
    allowPartialCoverage,
    consumersOf: consumerFinder(scheduleOf(graph, args, root), graph, targets),
    // Runtime inputs inherit the daemon's variables, so they can show that the shell has a base, but not that it has none.
    nonce: isBaseUnsure ? { value: id, always: seenBase !== '' } : undefined,
  });
  const assumed = new Map(assumptions.map((each) => [`${each.project}:${each.target}`, each]));
  const tasks = [
    ...planned.map((task) => ({ ...task, ...assumed.get(`${task.project}:${task.target}`) })),
    ...opaque.map(({ reason, ...id }) => ({ ...id, selected: [], skipped: [], refusal: reason })),
  ];
  // They extend the shell's values, which the daemon may not hold.
  const variables = onDaemon ? {} : planVariables(targets, process.env, workspace);
  return {
    root: workspace.root,
    mode,
    assumes: {
      ...(isBaseUnsure && { NX_BASE: seenBase }),
      ...(isRangeUnsure && !args.range.head && { NX_HEAD: process.env['NX_HEAD'] ?? '' }),
    },
    warnings,
    tasks,
    variables,
  };
}

/** `isInput` is given where Nx chooses the tasks, and so may overlook some. */
async function select(
  workspace: Workspace,
  args: NxArguments,
  names: readonly string[],
  isInput: InputTest | undefined,
) {
  const { selection, opaque, unwired, assumptions } = await selectForRun(workspace, args.range, names, args);
  const unknown = () => [
    'Could not check that Nx starts every selected test. "nx-impact run" does start them all.',
  ];
  const overlooked = isInput
    ? await overlookedWarnings(selection, workspace, args.range, isInput).catch(unknown)
    : [];
  return {
    targets: selection.targets.filter((target) => !includes(unwired, target)),
    assumptions,
    opaque,
    warnings: [...selection.warnings, ...unwiredWarnings(unwired), ...overlooked],
  };
}
