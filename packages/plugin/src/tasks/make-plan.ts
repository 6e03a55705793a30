import { realpathSync } from 'node:fs';
import type { NxJsonConfiguration } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import { MODE_VARIABLE, type Plan } from '@nx-impact/runners/narrowing';
import { checkCopies } from '../copied-inputs/before-run';
import { withEarlyEnds } from '../idle/plan-ends';
import { toWorkspace } from '../workspace/convert';
import { parseNxArguments } from './arguments';
import { forAtoms, playwrightAtoms } from './atoms';
import { consumerFinder, scheduleOf } from './consumers';
import { handoverId, readHandover } from './handover';
import { nxMajorVersion } from './installed-nx';
import { viewOf } from './nx-view';
import { withRelay } from './plan-relays';
import { planTasks, variableOf } from './plan-tasks';
import { doubtAbout, usesBase } from './real-run';
import { readComputedGraph } from './runs-tests';
import { selectForHook } from './select-for-hook';
import { variablesForHook } from './shell-variables';
import { includes, taskName } from './task-id';
import { reasonToSkipCache, unhashedCauses } from './unhashed';

export interface PlanRequest {
  readonly id: string;
  readonly root: string;
  readonly nxJson: NxJsonConfiguration;
  /** Nx's command line, from the command on. */
  readonly args: readonly string[];
  readonly onDaemon: boolean;
}

const STALE_VARIABLES = `The daemon of Nx 22 does not show plugins the shell's ${MODE_VARIABLE} or NX_BASE for sure. If you set one, set NX_DAEMON=false too.`;

/** Runs in a child process, with the environment that the hook saw. */
export async function makePlan({ id, root, nxJson, args: line, onDaemon }: PlanRequest): Promise<Plan> {
  const args = parseNxArguments(line);
  const graph = readComputedGraph(root);
  const workspace = toWorkspace(graph, nxJson, realpathSync.native(root));
  const view = viewOf(graph, nxJson, workspace);
  const { shadow } = workspace.options;
  const handed = handoverId(line);
  const handover = handed === undefined ? undefined : readHandover(handed);
  const isAffected = line[0] !== 'run-many';
  const mode = shadow && !handover?.isRecording ? 'shadow' : handover || isAffected ? 'narrow' : 'none';
  const refusal = doubtAbout(args);
  if (args.stdin || (refusal && mode !== 'narrow'))
    return { root: workspace.root, mode, refusal, assumes: {}, warnings: [], tasks: [] };

  // From Nx 23 the daemon forgets the variables of earlier commands. Before, an `off` may be left from one of them.
  const mayBeStale = onDaemon && nxMajorVersion(root) < 23;
  const isAskedToWatch = /^(off|shadow)$/.test(process.env[MODE_VARIABLE] ?? '') && !mayBeStale;
  const mayChangeVerdict = mode === 'narrow' && !isAskedToWatch;
  // An argument may ask for a report, and the daemon may not know the shell's NODE_OPTIONS.
  const mayEndEarly = mayChangeVerdict && !onDaemon && args.forwarded.length === 0;
  const named = handover
    ? { ...handover, opaque: [], warnings: [], required: [] }
    : await selectForHook(workspace, args, view, { isAffected, mayChangeVerdict, mayEndEarly });
  const { opaque, warnings, required } = named;

  const atoms = playwrightAtoms(workspace.projects).filter(({ target, parent }) =>
    args.targets.some((name) => name === target || name === parent),
  );
  const ofSources = { ...args, targets: [...new Set(atoms.map(({ source }) => source))] };
  const needsSources = atoms.length > 0 && !handover;
  const sources = needsSources
    ? await selectForHook(workspace, ofSources, view, { isAffected, mayChangeVerdict: false })
    : named;
  const split = forAtoms(atoms, sources);
  const targets = [...named.targets, ...split.targets];
  const assumptions = [...named.assumptions, ...split.assumptions];
  // A handover has the causes of its atoms already.
  const causes = needsSources
    ? { ...split.causes, tasks: [...named.causes.tasks, ...split.causes.tasks] }
    : named.causes;

  // The daemon may hold an NX_BASE that the shell has since changed or dropped, or lack one that it has set.
  const seenBase = process.env['NX_BASE'] ?? '';
  const isRangeUnsure = onDaemon && !handover && usesBase(args.range);
  const isBaseUnsure = isRangeUnsure && !args.range.base;
  const schedule = scheduleOf(graph, args, root);
  const circumstances = {
    graph,
    nxJson,
    configuration: args.configuration,
    rerun: handover?.isRecording ? id : undefined,
    consumersOf: consumerFinder(schedule, graph, targets),
    // Runtime inputs inherit the daemon's variables, so they can show that the shell has a base, but not that it has none.
    nonce: isBaseUnsure ? { value: id, always: seenBase !== '' } : undefined,
    unhashed: unhashedCauses(causes, view),
  };
  // A command that skips nothing still has the causes of its tests hashed.
  const planned = planTasks(refusal ? [] : targets, circumstances);
  const relaying = { targets, causes, view, circumstances };
  const assumed = new Map(assumptions.map((each) => [taskName(each), each]));
  const tasks = [
    ...planned.tasks.map((task) => withRelay({ ...task, ...assumed.get(taskName(task)) }, relaying)),
    ...opaque.map(({ reason, ...id }) => ({ ...id, selected: [], skipped: [], refusal: reason })),
  ];
  const isOfCommand = (task: TargetId) => args.targets.includes(task.target) || includes(atoms, task);
  const ofCommand = causes.tasks.filter(isOfCommand);
  const uncached = mayChangeVerdict ? reasonToSkipCache(ofCommand, view) : undefined;
  const started = [...targets, ...opaque].filter(isOfCommand);
  const copies = await checkCopies(mayChangeVerdict ? started : [], view, workspace);
  const mayReplayRecording = handover?.isRecording && targets.some((target) => !variableOf(target, view));
  const skipsCache = uncached !== undefined || copies.isStale || mayReplayRecording;
  const variables = variablesForHook(targets, workspace, onDaemon);
  const nodeOptions = variables['NODE_OPTIONS'] ?? process.env['NODE_OPTIONS'];
  const ends = mayEndEarly
    ? await withEarlyEnds(tasks, nodeOptions, { root: workspace.root, view, schedule, targets })
    : { tasks, variables: {} };
  return {
    root: workspace.root,
    mode,
    refusal,
    assumes: {
      ...(isBaseUnsure && { NX_BASE: seenBase }),
      ...(isRangeUnsure && !args.range.head && { NX_HEAD: process.env['NX_HEAD'] ?? '' }),
    },
    warnings: [...warnings, ...(uncached ? [uncached] : []), ...copies.warnings],
    tasks: ends.tasks,
    required,
    remarks: mayBeStale ? [STALE_VARIABLES] : [],
    inputs: { ...planned.variables, ...(skipsCache && { NX_SKIP_NX_CACHE: 'true' }) },
    variables: {
      ...variables,
      ...ends.variables,
      // A hook on the daemon cannot tell which task has started its Nx.
      ...(assumptions.some(({ through }) => through) && { NX_DAEMON: 'false' }),
    },
  };
}
