import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Suite } from '@nx-impact/core/model';
import { CONDITION_FLAG, FILE_FLAG, flagsIn, PRELOAD_FLAG } from '../../command/node-flags';
import { fromRoot, ownPaths, packagesOf } from './paths';

/** Istanbul has these itself, and loads any other as a module. */
export const BUILT_IN_COVERAGE_REPORTER =
  /^(clover|cobertura|html(-spa)?|json(-summary)?|lcov(only)?|none|teamcity|text(-lcov|-summary)?)$/;
/** Yarn generates these from its lockfile, which is followed package by package. */
const PLUG_AND_PLAY = /[\\/]\.pnp\.[\w.]+$/;

/** The real, absolute path of each module that is named by a path or a URL. A package's name stays as it is. */
export function locateAll(modules: readonly unknown[], folder: string): string[] {
  const names = modules.filter((module) => typeof module === 'string').filter(Boolean);
  return names.map((name) => {
    const path = name.startsWith('file:') ? fileURLToPath(name) : name;
    if (!path.startsWith('.') && !isAbsolute(path)) return name;
    // A path into `node_modules` may lead to a package of the workspace.
    const absolute = resolve(folder, path);
    return existsSync(absolute) ? realpathSync(absolute) : absolute;
  });
}

/** Sorts the modules that a runner loads from `folder` into the model's terms. */
export function toolsOf(
  modules: readonly unknown[],
  folder: string,
): Required<Pick<Suite, 'toolModules' | 'toolRequests' | 'packages'>> {
  const located = [...new Set(locateAll(modules, folder))];
  const names = located.filter((module) => !isAbsolute(module));
  return {
    toolModules: ownPaths(located),
    toolRequests: names.map((specifier) => ({ specifier, folder: fromRoot(folder) })),
    packages: packagesOf(located),
  };
}

export interface Preloads {
  readonly modules: readonly string[];
  readonly files: readonly string[];
  readonly addsConditions: boolean;
}

/** What Node loads before anything else when it is started with these words. */
export function preloadsOf(words: readonly string[]): Preloads {
  const flags = flagsIn(words);
  const valuesOf = (kind: RegExp) =>
    flags.filter(({ name }) => kind.test(name)).flatMap(({ value }) => value ?? []);
  return {
    modules: locateAll(valuesOf(PRELOAD_FLAG), process.cwd()).filter((path) => !PLUG_AND_PLAY.test(path)),
    files: valuesOf(FILE_FLAG).map((file) => resolve(file)),
    addsConditions: valuesOf(CONDITION_FLAG).length > 0,
  };
}
