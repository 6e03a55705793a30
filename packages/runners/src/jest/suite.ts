import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Config } from '@jest/types';
import type { InstalledPackage } from '../probe/child/installed';
import { fromRoot, ownPaths, packageOf, packagesOf, root } from '../probe/child/paths';
import { recording } from '../probe/child/recording';
import { readJsonc } from '../probe/child/tsconfig';
import { Inherent, Unsupported } from '../probe/child/unsupported';
import type { SuiteSettings } from '../probe/protocol';
import { resolutionOf } from './resolution';
import { testPatternsOf } from './test-patterns';
import { compilerOf } from './transforms';
import { transformsOf } from './ways';

const CONFIG_EXTENSIONS = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts', 'json'];
const MANIFEST_FIELDS = ['babel', 'jest'];
const FILE_RUNNERS = ['jest-runner', 'jest-runner-groups', 'jest-serial-runner'];

export function toSuite(
  config: Config.ProjectConfig,
  global: Config.GlobalConfig,
  argv: Config.Argv,
  cli: InstalledPackage,
): SuiteSettings {
  refuseUnsupported(config);
  const compilers = config.transform.map((transform) => compilerOf(transform, config, cli));
  recording.variables.add('NODE_OPTIONS');
  const nativeModules = /--experimental-vm-modules/.test(process.env['NODE_OPTIONS'] ?? '');
  const { resolution, configFiles } = resolutionOf(config, nativeModules, compilers);
  const fromExecutor = argv['nxSetupFile'] ? [resolve(root, String(argv['nxSetupFile']))] : [];
  const setupFiles = [
    ...config.setupFiles,
    ...config.setupFilesAfterEnv,
    ...fromExecutor,
    ...config.snapshotSerializers,
  ];
  const tools = [
    ...[config.globalSetup, config.globalTeardown, global.globalSetup, global.globalTeardown],
    ...[
      config.testEnvironment,
      config.testRunner,
      config.runner,
      config.resolver,
      config.dependencyExtractor,
    ],
    ...[global.testSequencer, global.testResultsProcessor, global.filter],
    ...(global.reporters ?? []).map(([path]) => path).filter((path) => /[\\/]/.test(path)),
    ...config.transform.map(([, path]) => path),
    ...compilers.flatMap((compiler) => compiler.tools),
  ];
  // A new config file beside the old one takes its place, or makes Jest fail.
  const rivals = CONFIG_EXTENSIONS.map((extension) => join(config.rootDir, `jest.config.${extension}`));
  const manifests = [config.rootDir, process.cwd()].map((folder) => join(folder, 'package.json'));
  for (const manifest of manifests) recording.consulted.add(fromRoot(manifest));
  const withSettings = manifests.filter(
    (file) => existsSync(file) && MANIFEST_FIELDS.some((field) => readJsonc(file)?.[field]),
  );

  return {
    tests: [testPatternsOf(config, argv)],
    typeTests: [],
    configFiles: ownPaths([
      ...rivals,
      ...withSettings,
      ...configFiles,
      ...compilers.flatMap((compiler) => compiler.configFiles),
    ]),
    configFields: Object.fromEntries(ownPaths(withSettings).map((file) => [file, MANIFEST_FIELDS])),
    perProjectConfigs: compilers.flatMap((compiler) => compiler.perProjectConfigs),
    toolModules: ownPaths(tools),
    setupFiles: ownPaths(setupFiles),
    packages: ['jest', ...packagesOf([...tools, ...setupFiles])],
    modules: {
      resolution,
      nativeModules,
      decoratorMetadata: compilers.some((compiler) => compiler.decoratorMetadata),
      keepsUnusedImports: compilers.some((compiler) => compiler.keepsUnusedImports),
      typeChecks: compilers.some((compiler) => compiler.checksTypes) ? 'loaded-files' : 'none',
      transforms: transformsOf(config, compilers),
      mockRoots: ownPaths(config.roots),
    },
  };
}

function refuseUnsupported({ automock, runner, snapshotResolver, testEnvironment }: Config.ProjectConfig) {
  const nameOf = (module: string) => packageOf(module) ?? fromRoot(module);
  if (automock)
    throw new Unsupported('Jest mocks every module unasked: turn automock off, and call jest.mock.');
  if (!FILE_RUNNERS.includes(nameOf(runner))) {
    throw new Unsupported(
      `The Jest runner ${nameOf(runner)} may not isolate test files: use the default runner.`,
    );
  }
  if (snapshotResolver) {
    throw new Unsupported(
      `${nameOf(snapshotResolver)} moves snapshots to unknown places: remove snapshotResolver.`,
    );
  }
  if (/puppeteer|playwright|detox|selenium|webdriver/.test(packageOf(testEnvironment) ?? '')) {
    throw new Inherent(
      `End-to-end tests do not import their subject, and it uses ${nameOf(testEnvironment)}.`,
    );
  }
}
