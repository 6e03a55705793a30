// Nx's process asks this after every command, so it only lists folders.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { writeCacheFile } from '@nx-impact/core/cache';
import { attempt, cacheFolder, type TargetId } from '@nx-impact/core/model';
import { traceFolder, TRACES_FOLDER } from '@nx-impact/runners/record';

/** A task of the command that has just ended, with the traces that it left or that Nx restored for it. */
export interface TracedTask extends TargetId {
  readonly configuration: string | undefined;
  readonly hash: string | undefined;
  readonly isReplayed: boolean;
  /** What Nx passed on to it. */
  readonly args: readonly string[];
  /** Absolute paths. */
  readonly traces: readonly string[];
}

const SEALED_FILE = 'sealed-traces.json';
const SEALED_KEPT = 4000;

export function tracedTasks({ workspaceRoot, taskResults }: PostTasksExecutionContext): TracedTask[] {
  if (!existsSync(join(workspaceRoot, TRACES_FOLDER))) return [];
  return Object.values(taskResults).flatMap(({ status, task: { target: id, hash, overrides } }) => {
    const { project, target, configuration } = id;
    const folder = join(workspaceRoot, traceFolder(project, target));
    const names = attempt(() => readdirSync(folder)) ?? [];
    const traces = names.filter((name) => name.endsWith('.json.gz')).map((name) => join(folder, name));
    return traces.length > 0
      ? {
          project,
          target,
          configuration,
          hash,
          isReplayed: status.includes('cache'),
          args: argsOf(overrides),
          traces,
        }
      : [];
  });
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
