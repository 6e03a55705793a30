import { posix } from 'node:path';
import type { Snapshot } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { effectiveOptions } from '../command/options';
import type { Runner, RunnerTarget } from '../runner';

/** One start of a runner, by a command or by an executor. */
export interface Start {
  readonly by: 'command' | 'executor';
  readonly cwd: string;
  /** The command's flags, or the executor's options. */
  readonly options: Readonly<Record<string, unknown>>;
}

/** How a target starts a runner, in each of its configurations. Nothing for a target that watches. */
export function startsOf(runner: Runner, { project, target }: RunnerTarget, files: Snapshot): Start[] {
  // Loaded here, as a selection needs only the rest of this file.
  const parse: typeof import('yargs-parser') = require('yargs-parser');
  return [target.defaultConfiguration, ...Object.keys(target.configurations)].flatMap((name): Start[] => {
    const configured = { ...target, defaultConfiguration: name };
    const commands = commandsOf(project, configured, files);
    if (!runner.recognises(configured, commands) || runner.watches?.(configured, commands)) return [];
    if (commands.length === 0) return [{ by: 'executor', cwd: '.', options: effectiveOptions(configured) }];
    return commands
      .filter(({ program }) => program === runner.name)
      .map(({ cwd, args }) => ({ by: 'command', cwd, options: parse([...args]) }));
  });
}

/** The path that the first of these options gives, from the workspace root. */
export function pathOption({ cwd, options }: Start, ...names: readonly string[]): string | undefined {
  const path = names.map((name) => options[name]).find((value) => typeof value === 'string');
  return path === undefined ? undefined : posix.join(cwd, path, '.');
}

export function firstIn(folder: string, names: readonly string[], files: Snapshot): string | undefined {
  return names.map((name) => posix.join(folder, name)).find((path) => files.files.has(path));
}

/** The first of these files in a folder, or in the nearest one above it that has any. */
export function findUp(folder: string, names: readonly string[], files: Snapshot): string | undefined {
  const parent = posix.dirname(folder);
  return firstIn(folder, names, files) ?? (parent === folder ? undefined : findUp(parent, names, files));
}
