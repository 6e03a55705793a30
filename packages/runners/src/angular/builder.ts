// What Angular's unit-test builder makes of a target's options. Its executor in @nx/angular passes them on.
import { posix } from 'node:path';
import type { Project, Snapshot } from '@nx-impact/core/model';

export const EXECUTORS = ['@angular/build:unit-test', '@nx/angular:unit-test'];
/** The config that this package ships, as a target names it. */
export const PACKAGED_CONFIG = 'node_modules/nx-impact/dist/angular/isolated.mjs';
/** Before, the builder was experimental and took no Vitest config. */
export const FIRST_VERSION = 21;

const BASE_CONFIGS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((end) => `vitest-base.config.${end}`);

export interface BuilderOptions {
  readonly buildTarget?: string;
  readonly tsConfig?: string;
  readonly runner?: string;
  readonly runnerConfig?: string | boolean;
  readonly browsers?: readonly string[];
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly isolate?: boolean;
  readonly coverage?: boolean;
  readonly coverageThresholds?: Readonly<Record<string, unknown>>;
  readonly providersFile?: string;
  readonly setupFiles?: readonly string[];
  readonly reporters?: readonly unknown[];
  readonly indexHtmlTransformer?: string;
  readonly plugins?: readonly unknown[];
}

/** Why no setting of Vitest could make the target narrowable. */
export function browserReason({ runner = 'vitest', browsers = [] }: BuilderOptions): string | undefined {
  if (runner !== 'vitest') return `It runs ${runner}, which cannot be narrowed.`;
  return browsers.length > 0 ? 'Vitest runs these tests in a browser, which cannot be narrowed.' : undefined;
}

/** The places where the builder looks for a Vitest config, in order. */
export function configCandidates({ runnerConfig }: BuilderOptions, { root }: Project): string[] {
  if (runnerConfig === true || runnerConfig === '')
    return [root, '.'].flatMap((folder) => BASE_CONFIGS.map((name) => posix.join(folder, name)));
  return runnerConfig ? [posix.normalize(runnerConfig)] : [];
}

/** The Vitest config that the builder loads, if any. */
export function configOf(options: BuilderOptions, project: Project, { files }: Snapshot): string | undefined {
  const candidates = configCandidates(options, project);
  return candidates.length === 1 ? candidates[0] : candidates.find((path) => files.has(path));
}
