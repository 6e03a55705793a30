// Traces stand first in a list that is a copy of other outputs, which marks it as one that may go stale.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ProjectConfiguration, Tree } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import type { ManualStep } from '@nx-impact/runners/wiring';
import { defaultsKey } from '../copied-inputs/defaults-key';
import { includes } from '../tasks/task-id';
import {
  ANY_TRACE_OUTPUT,
  cachesTraces,
  isTraceOutput,
  LONE_TRACE_OUTPUT,
  portableOutput,
  traceOutput,
} from '../trace-outputs';
import { type Place, readAt } from './json-file';
import {
  append,
  create,
  createOwn,
  defaultLists,
  governedBy,
  type ListContext,
  ownList,
} from './target-lists';

/** Puts its traces among the outputs of each cached target, so that Nx replays them, and brings them back from agents. */
export function addTraceOutputs(context: ListContext, targets: readonly TargetId[]): ManualStep[] {
  const { tree, nxJson, projects, hasSpread } = context;
  const served = new Map<string, readonly TargetId[]>();

  return targets.flatMap((task) => {
    const { target } = task;
    const project = projects[task.project];
    if (!project || cachesTraces(nxJson, project, target)) return [];
    const own = ownList(tree, project, target, 'outputs');
    if (own) return (addTo(tree, own, traceOutput(target)), []);

    const key = defaultsKey(nxJson, project, target);
    const isInferred = !hasSpread && !nxJson.targetDefaults?.[key]?.outputs;
    if (isInferred && dependsOnMachine(project, target)) return [];
    if (!served.has(key)) served.set(key, addToDefaults(context, key, targets));
    if (includes(served.get(key) ?? [], task)) return [];

    // A spread here would take in the list that the defaults have just been given.
    const isSpread = hasSpread && !served.get(key)?.length && project.targets?.[target]?.outputs;
    const outputs = isSpread
      ? ['...', traceOutput(target)]
      : [traceOutput(target), ...outputsOf(project, target)];
    return createOwn(tree, project, target, 'outputs', outputs);
  });
}

/** Returns the targets that a key of `targetDefaults` now serves. The other tests under it need lists of their own. */
function addToDefaults(context: ListContext, key: string, tests: readonly TargetId[]): TargetId[] {
  const { tree, hasSpread } = context;
  const lists = defaultLists(context, key, 'outputs', tests);
  if (!lists) return [];
  const governed = governedBy(context, key, 'outputs');
  // Nx has no placeholder for the name of a target.
  const output = governed.every(({ target }) => target === key) ? traceOutput(key) : ANY_TRACE_OUTPUT;
  let served = governed;

  if (!readAt(tree, lists.general)) {
    const listOf = ({ data, target }: (typeof governed)[number]) => {
      const outputs = outputsOf(data, target);
      const isImplied = outputs.length > 0 && !data.targets?.[target]?.outputs;
      return hasSpread && !isImplied ? ['...', output] : [output, ...outputs];
    };
    const list = commonest(governed.map(listOf));
    served = governed.filter((each) => isDeepStrictEqual(listOf(each), list));
    if (governed.some((each) => !served.includes(each) && !includes(tests, each))) return [];
    if (served.some(({ data }) => list.some((path) => namesProject(path, data)))) return [];
    create(tree, lists.general, list);
  }
  for (const list of lists.existing) addTo(tree, list, output);
  return served;
}

function addTo(tree: Tree, list: Place, output: string): void {
  append(tree, list, readAt<string[]>(tree, list)?.length === 0 ? LONE_TRACE_OUTPUT : output);
}

/** Nx's Playwright plugin infers more outputs in CI, which a copy that is made elsewhere would lose. */
function dependsOnMachine(project: ProjectConfiguration, target: string): boolean {
  return project.targets?.[target]?.metadata?.technologies?.includes('playwright') ?? false;
}

/** A project that is added later must not inherit such a path. */
function namesProject(output: string, { root, name }: ProjectConfiguration): boolean {
  const names = [name, posix.basename(root)].filter((each) => each !== undefined && each !== '.');
  const isNamed = (word: string | undefined) =>
    [...'/-.'].some((end) => `${output}/`.includes(`/${word}${end}`));
  return output.startsWith('{workspaceRoot}/') && !isTraceOutput(output) && names.some(isNamed);
}

/** Nx takes the option `outputPath` for the output of a target that lists none. */
function outputsOf(project: ProjectConfiguration, target: string): string[] {
  const { outputs, options } = project.targets?.[target] ?? {};
  const listed = outputs ?? (options?.outputPath ? ['{options.outputPath}'] : []);
  return listed.map((output) => portableOutput(output, project));
}

function commonest(lists: readonly string[][]): string[] {
  const counts = new Map<string, number>();
  for (const list of lists) counts.set(list.join('\0'), (counts.get(list.join('\0')) ?? 0) + 1);
  const countOf = (list: readonly string[]) => counts.get(list.join('\0')) ?? 0;
  return lists.toSorted((a, b) => countOf(b) - countOf(a))[0] ?? [];
}
