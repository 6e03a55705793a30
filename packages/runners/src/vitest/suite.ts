import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fromRoot, ownPaths, packagesOf } from '../probe/child/paths';
import { recording } from '../probe/child/recording';
import { Inherent, Unsupported } from '../probe/child/unsupported';
import type { ProbeRequest, SuiteSettings } from '../probe/protocol';
import { viteConfigOf, type TestConfig, type ViteConfig, type Vitest, type VitestProject } from './api';
import { compilerOf } from './compiler';
import { resolutionOf } from './resolution';
import { testPatternsOf } from './test-patterns';
import { transformsOf } from './ways';

const SCRIPTS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
/** Vitest and Vite look for these by themselves, so creating one changes the settings. */
const FOUND_BY_NAME = ['vite.config', 'vitest.config', 'vitest.workspace', 'postcss.config'].flatMap((name) =>
  SCRIPTS.map((extension) => `${name}.${extension}`),
);
const ISOLATING_POOLS = ['threads', 'forks', 'vmThreads', 'vmForks', 'typescript'];

export function toSuite(
  project: VitestProject,
  vitest: Vitest,
  filters: readonly string[],
  request: ProbeRequest,
): SuiteSettings {
  const { config } = project;
  const vite = viteConfigOf(project);
  refuseUnsupported(config, vitest.config);
  const compiler = compilerOf(config, vite, request);
  const { resolution, tsconfigs } = resolutionOf(config, vite);

  const { coverage, reporters = [] } = vitest.config;
  const locate = (module: unknown) =>
    typeof module !== 'string' ? [] : [module.startsWith('.') ? resolve(config.root, module) : module];
  const setupFiles = [...config.setupFiles, ...(config.snapshotSerializers ?? []), config.diff].flatMap(
    locate,
  );
  const tools = [
    ...[config.globalSetup, vitest.config.globalSetup].flat(),
    ...[config.runner, config.snapshotEnvironment, coverage.customProviderModule],
    environmentModule(config.environment),
    ...(coverage.enabled ? [`@vitest/coverage-${coverage.provider}`] : []),
    ...(config.typecheck.enabled
      ? ['typescript', config.typecheck.checker?.replace(/^tsc$/, 'typescript')]
      : []),
    ...reporters.map((reporter) => [reporter].flat()[0]).filter((name) => /[/-]/.test(String(name))),
  ].flatMap(locate);
  recording.consulted.add(fromRoot(join(config.root, 'package.json')));

  return {
    ...testPatternsOf(config, filters),
    configFiles: ownPaths([
      ...[vite, viteConfigOf(vitest)].flatMap(filesOf),
      ...compiler.tsconfigs,
      ...tsconfigs,
    ]),
    perProjectConfigs: [],
    toolModules: ownPaths(tools),
    setupFiles: ownPaths(setupFiles),
    packages: ['vitest', 'vite', ...packagesOf([...tools, ...setupFiles])],
    modules: {
      resolution,
      // Vite's module runner turns a missing name into undefined.
      nativeModules: config.experimental?.viteModuleRunner === false,
      decoratorMetadata: compiler.decoratorMetadata,
      keepsUnusedImports: compiler.keepsUnusedImports,
      typeChecks: config.typecheck.enabled ? 'project' : 'none',
      transforms: transformsOf(config, vite),
      mockRoots: ownPaths([config.root]),
    },
  };
}

function filesOf({ root, mode, envDir, configFile, configFileDependencies }: ViteConfig): string[] {
  const envFiles = ['.env', '.env.local', `.env.${mode}`, `.env.${mode}.local`];
  const folders = configFile ? [root, dirname(configFile)] : [root];
  return [
    ...configFileDependencies.map((file) => resolve(file)),
    ...folders.flatMap((folder) => FOUND_BY_NAME.map((name) => join(folder, name))),
    ...(envDir === false ? [] : envFiles.map((name) => resolve(envDir, name))),
  ];
}

function environmentModule(name: string): string | undefined {
  if (name === 'node') return undefined;
  if (name === 'edge-runtime') return '@edge-runtime/vm';
  const isModule = ['jsdom', 'happy-dom'].includes(name) || name.startsWith('.') || isAbsolute(name);
  return isModule ? name : `vitest-environment-${name}`;
}

function refuseUnsupported(config: TestConfig, shared: TestConfig) {
  if (config.browser?.enabled)
    throw new Inherent('Vitest runs these tests in a browser, which cannot be narrowed.');
  if (!ISOLATING_POOLS.includes(config.pool)) {
    throw new Unsupported('Its custom Vitest pool may not isolate test files: use threads or forks.');
  }
  // Which of these wins differs between versions, so any of them counts.
  const isShared = [config, shared].some(
    ({ isolate, poolOptions }) => isolate === false || poolOptions?.[config.pool]?.isolate === false,
  );
  if (isShared)
    throw new Unsupported('Its test files are not isolated from each other: remove isolate: false.');
  if (config.resolveSnapshotPath ?? shared.resolveSnapshotPath) {
    throw new Unsupported('Its snapshots are in unknown places: remove resolveSnapshotPath.');
  }
}
