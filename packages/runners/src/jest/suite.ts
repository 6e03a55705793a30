import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Config } from '@jest/types';
import { wordsOfNodeOptions } from '../command/node-flags';
import { jsxRuntimesOf } from '../probe/child/injected';
import type { InstalledPackage } from '../probe/child/installed';
import { fromRoot, installedSpecifiersOf, ownPaths, packageOf, packagesOf, root } from '../probe/child/paths';
import { recording } from '../probe/child/recording';
import { BUILT_IN_COVERAGE_REPORTER, locateAll, preloadsOf, toolsOf } from '../probe/child/tools';
import { readJsonc } from '../probe/child/tsconfig';
import { Inherent, Unsupported } from '../probe/child/unsupported';
import type { ProbeRequest, SuiteSettings } from '../probe/protocol';
import { FILE_RUNNERS } from './entries';
import { BUILT_IN_REPORTER } from './reports';
import { environmentRulesOf, resolutionOf } from './resolution';
import { checkSettings } from './settings';
import { testPatternsOf } from './test-patterns';
import { compilerOf } from './transforms';
import { transformsOf } from './ways';

const CONFIG_EXTENSIONS = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts', 'json'];
const MANIFEST_FIELDS = ['babel', 'jest'];

export function toSuite(
  config: Config.ProjectConfig,
  global: Config.GlobalConfig,
  argv: Config.Argv,
  cli: InstalledPackage,
  { sourceRoots }: ProbeRequest,
): SuiteSettings {
  refuseUnsupported(config);
  checkSettings(config, global);
  const projectFolders = sourceRoots.map((folder) => resolve(root, folder));
  const compilers = config.transform.map((transform) =>
    compilerOf(transform, { config, cli, projectFolders }),
  );
  recording.variables.add('NODE_OPTIONS');
  const nativeModules = /--experimental-vm-modules/.test(process.env['NODE_OPTIONS'] ?? '');
  const { resolution, configFiles } = resolutionOf(config, nativeModules, compilers);
  const fromExecutor = argv['nxSetupFile'] ? [resolve(root, String(argv['nxSetupFile']))] : [];
  const setupFiles = locateAll(
    [...config.setupFiles, ...config.setupFilesAfterEnv, ...fromExecutor, ...config.snapshotSerializers],
    config.rootDir,
  );
  const preloads = preloadsOf(wordsOfNodeOptions(process.env['NODE_OPTIONS']));
  const tools = toolsOf(
    [...toolNamesOf(config, global), ...compilers.flatMap((compiler) => compiler.tools), ...preloads.modules],
    config.rootDir,
  );
  const unknownCompiler = compilers.map((compiler) => compiler.unknown).find(Boolean);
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
      ...preloads.files,
      ...compilers.flatMap((compiler) => compiler.configFiles),
    ]),
    configFields: Object.fromEntries(ownPaths(withSettings).map((file) => [file, MANIFEST_FIELDS])),
    perProjectConfigs: compilers.flatMap((compiler) => compiler.perProjectConfigs),
    ...tools,
    setupFiles: ownPaths(setupFiles),
    installedSetup: installedSpecifiersOf(setupFiles),
    packages: ['jest', ...tools.packages, ...packagesOf(setupFiles)],
    environments: environmentRulesOf(config),
    coverageFolders: coverageFoldersOf(config, global),
    movesSnapshots: Boolean(config.snapshotResolver),
    doubt: unknownCompiler && `${unknownCompiler} may add code to any file`,
    modules: {
      resolution,
      nativeModules,
      decoratorMetadata: compilers.some((compiler) => compiler.decoratorMetadata),
      keepsUnusedImports: compilers.some((compiler) => compiler.keepsUnusedImports),
      typeChecks: compilers.some((compiler) => compiler.checksTypes) ? 'loaded-files' : 'none',
      transforms: transformsOf(config, compilers),
      injected: { imports: jsxRuntimesOf(compilers.flatMap(({ jsxSources }) => jsxSources)), styles: '' },
      mockRoots: ownPaths(config.roots),
    },
  };
}

/** Jest instruments only what lies in `rootDir`, but a transformer that does so itself may cover any file. */
function coverageFoldersOf(config: Config.ProjectConfig, global: Config.GlobalConfig): string[] | undefined {
  const globs = [...(global.collectCoverageFrom ?? []), ...(config.collectCoverageFrom ?? [])];
  const leavesItToJest = ([, path]: Config.ProjectConfig['transform'][number]) =>
    /^(ts-jest|jest-preset-angular)$/.test(packageOf(path) ?? '');
  const isConfined = global.coverageProvider === 'v8' || config.transform.every(leavesItToJest);
  const reachesOut = globs.some((glob) => glob.includes('..')) || config.forceCoverageMatch.length > 0;
  if (!global.collectCoverage || !isConfined || reachesOut) return undefined;
  return [config.rootDir, ...config.roots].map(fromRoot);
}

/** The modules that Jest loads outside the test files. */
function toolNamesOf(config: Config.ProjectConfig, global: Config.GlobalConfig): unknown[] {
  const { testEnvironment, testRunner, runner, runtime, resolver, dependencyExtractor } = config;
  const reporters = [
    ...(global.reporters ?? []),
    ...(global.collectCoverage ? global.coverageReporters : []),
  ];
  const reporterNames = reporters.map((reporter) => String([reporter].flat()[0]));
  return [
    ...[config.globalSetup, config.globalTeardown, global.globalSetup, global.globalTeardown],
    ...[testEnvironment, testRunner, runner, runtime, resolver, dependencyExtractor, config.snapshotResolver],
    ...[global.testSequencer, global.testResultsProcessor, global.filter],
    // By default this is Prettier itself, which only formats inline snapshots as they are written.
    ...ownPaths([config.prettierPath]).map((path) => resolve(root, path)),
    ...reporterNames.filter(
      (name) => !BUILT_IN_REPORTER.test(name) && !BUILT_IN_COVERAGE_REPORTER.test(name),
    ),
    ...config.transform.map(([, path]) => path),
  ];
}

function refuseUnsupported({ automock, runner, haste, testEnvironment }: Config.ProjectConfig) {
  const nameOf = (module: string) => packageOf(module) ?? fromRoot(module);
  if (automock)
    throw new Unsupported('Jest mocks every module unasked: turn automock off, and call jest.mock.');
  if (!FILE_RUNNERS.includes(nameOf(runner))) {
    throw new Unsupported(
      `The Jest runner ${nameOf(runner)} may not isolate test files: use the default runner.`,
    );
  }
  if (haste.hasteImplModulePath ?? haste.hasteMapModulePath)
    throw new Unsupported('Its haste settings name modules in an unknown way: use moduleNameMapper instead.');
  if (/puppeteer|playwright|detox|selenium|webdriver/.test(packageOf(testEnvironment) ?? '')) {
    throw new Inherent(
      `End-to-end tests do not import their subject, and it uses ${nameOf(testEnvironment)}.`,
    );
  }
}
