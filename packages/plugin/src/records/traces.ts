// Nx's process asks this after every command, so it only lists folders.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { writeCacheFile } from '@nx-impact/core/cache';
import { attempt, cacheFolder, type TargetId } from '@nx-impact/core/model';
import type { PlannedTask } from '@nx-impact/runners/narrowing';
import { traceFolder, TRACES_FOLDER } from '@nx-impact/runners/record';
import { readPlan } from '../tasks/run-folder';
import { taskName } from '../tasks/task-id';

/** A task of the command that has just ended, with the traces that it left or that Nx restored for it. */
export interface TracedTask extends TargetId {
  readonly configuration: string | undefined;
  readonly hash: string | undefined;
  readonly isReplayed: boolean;
  readonly hasPassed: boolean;
  /** By each skipped file whose coverage it carried over, the salt of the trace that the coverage came from. */
  readonly carried: Readonly<Record<string, string | undefined>>;
  /** What Nx passed on to it. */
  readonly args: readonly string[];
  /** Absolute paths. */
  readonly traces: readonly string[];
}

const SEALED_FILE = 'sealed-traces.json';
const SEALED_KEPT = 4000;

export function tracedTasks({ id, workspaceRoot, taskResults }: PostTasksExecutionContext): TracedTask[] {
  if (!existsSync(join(workspaceRoot, TRACES_FOLDER))) return [];
  const planned = attempt(() => readPlan(id).tasks) ?? [];
  return Object.values(taskResults).flatMap(({ status, task: { target: name, hash, overrides } }) => {
    const { project, target, configuration } = name;
    const isReplayed = status.includes('cache');
    // A task that is replayed had the plan of another command.
    const plan = isReplayed ? undefined : planned.find((each) => taskName(each) === taskName(name));
    const folder = join(workspaceRoot, traceFolder(project, target));
    const names = attempt(() => readdirSync(folder)) ?? [];
    const traces = names.filter((name) => name.endsWith('.json.gz')).map((name) => join(folder, name));
    return traces.length > 0
      ? {
          project,
          target,
          configuration,
          hash,
          isReplayed,
          hasPassed: isReplayed || status === 'success',
          carried: carriedBy(plan),
          args: argsOf(overrides),
          traces,
        }
      : [];
  });
}

function carriedBy(task: PlannedTask | undefined): TracedTask['carried'] {
  const skips = Object.entries(task?.skips ?? {}).filter(([, { coverage }]) => coverage);
  return Object.fromEntries(skips.map(([file, { proviso }]) => [file, proviso?.salt]));
}

/** The options that a `dependsOn` passes on have no text, so they are written out as flags. */
function argsOf({ __overrides_unparsed__: typed, ...parsed }: Record<string, unknown>): string[] {
  if (Array.isArray(typed) && typed.length > 0) return typed.map(String);
  return Object.entries(parsed).map(([name, value]) => `--${name}=${String(value)}`);
}

/** Each replay of a task restores its traces, and sealing them once is enough for as long as the records last. */
export function sealedNames(root: string): string[] {
  if (!existsSync(join(cacheFolder(root), 'records'))) return [];
  const names: unknown = attempt(() =>
    JSON.parse(readFileSync(join(cacheFolder(root), SEALED_FILE), 'utf8')),
  );
  return Array.isArray(names) ? names.map(String) : [];
}

export function writeSealedNames(root: string, names: readonly string[]): void {
  writeCacheFile(root, SEALED_FILE, JSON.stringify(names.slice(-SEALED_KEPT)));
}
