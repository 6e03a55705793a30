import { wordsOfNodeOptions } from '../command/node-flags';
import { BUILT_IN_COVERAGE_REPORTER, type Preloads, preloadsOf } from '../probe/child/tools';
import type { TestConfig } from './api';
import { poolOptionsOf } from './isolation';

const BUILT_IN_REPORTER =
  /^(default|basic|verbose|dot|json|tap|tap-flat|junit|tree|blob|agent|minimal|hanging-process|github-actions)$/;

/** The modules that Vitest loads for one project outside its test files, as the settings name them. */
export function toolNamesOf(config: TestConfig): unknown[] {
  const { globalSetup, runner, snapshotEnvironment, typecheck, experimental } = config;
  const checker = typecheck.checker?.replace(/^tsc$/, 'typescript');
  return [
    ...[globalSetup, runner, snapshotEnvironment, experimental?.openTelemetry?.sdkPath].flat(),
    ...(typecheck.enabled ? ['typescript', checker] : []),
  ];
}

/** Those that the root's config has it load for all projects. */
export function sharedToolNamesOf(shared: TestConfig): unknown[] {
  const { globalSetup, experimental } = shared;
  const reporters = namesOf(shared.reporters).filter((name) => !BUILT_IN_REPORTER.test(name));
  return [
    ...[globalSetup, experimental?.openTelemetry?.sdkPath].flat(),
    ...[experimental?.vcsProvider].filter((provider) => provider !== 'git' && provider !== 'mtime'),
    ...reporters.map((name) => (name === 'html' ? '@vitest/ui' : name)),
    ...coverageToolsOf(shared),
  ];
}

function coverageToolsOf({ coverage }: TestConfig): unknown[] {
  if (!coverage.enabled) return [coverage.customProviderModule];
  const reporters = namesOf(coverage.reporter).filter((name) => !BUILT_IN_COVERAGE_REPORTER.test(name));
  return [coverage.customProviderModule, `@vitest/coverage-${coverage.provider}`, ...reporters];
}

/** A reporter is a name, a name with options, or an object that the config made. */
function namesOf(reporters: unknown): string[] {
  const names = [reporters].flat().map((reporter) => [reporter].flat()[0]);
  return names.filter((name) => typeof name === 'string');
}

/** What Node loads first, in Vitest's own process and in its workers. */
export function workerPreloadsOf(config: TestConfig, shared: TestConfig): Preloads {
  const configs = [config, shared];
  const variables = [process.env, ...configs.map(({ env }) => env)];
  return preloadsOf([
    ...variables.flatMap((env) => wordsOfNodeOptions(env?.['NODE_OPTIONS'])),
    ...[...configs, ...poolOptionsOf(config, shared)].flatMap(({ execArgv }) => execArgv ?? []),
  ]);
}
