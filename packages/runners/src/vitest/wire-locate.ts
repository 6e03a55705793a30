import { posix } from 'node:path';
import type { Snapshot } from '@nx-impact/core/model';
import type { RunnerTarget } from '../runner';
import { findUp, firstIn, pathOption, startsOf } from '../wiring/starts';
import { vitestRunner } from './runner';
import { EXECUTOR_CONFIGS } from './start';

const named = (...names: string[]) =>
  names.flatMap((name) =>
    ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${name}.${extension}`),
  );

/** In the order in which Vitest looks for them. */
export const CONFIGS = named('vitest.config', 'vite.config');
const WORKSPACE_FILES = named('vitest.workspace', 'vitest.projects');

export function configsOf(target: RunnerTarget, files: Snapshot): string[] {
  return startsOf(vitestRunner, target, files).flatMap((start) => {
    const given = pathOption(start, 'configFile', 'config', 'c');
    if (given && !files.files.has(given)) return [];
    if (start.by === 'executor') return given ?? firstIn(target.project.root, EXECUTOR_CONFIGS, files) ?? [];
    const root = pathOption(start, 'root', 'r') ?? start.cwd;
    const config = given ?? findUp(root, CONFIGS, files) ?? posix.join(root, 'vitest.config.mjs');
    return [config, firstIn(posix.dirname(config), WORKSPACE_FILES, files) ?? []].flat();
  });
}
