import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { fromRoot, installedSpecifiersOf, ownPaths, packagesOf, slashed } from '../probe/child/paths';
import { globPattern } from '../probe/child/patterns';
import { recording } from '../probe/child/recording';
import { locateAll, toolsOf } from '../probe/child/tools';
import type { EnvironmentRules, ProbeRequest, SuiteSettings, TestPatterns } from '../probe/protocol';
import { viteConfigOf, type TestConfig, type ViteConfig, type Vitest, type VitestProject } from './api';
import { compilerOf } from './compiler';
import { refuseUnisolated, sharingSetting } from './isolation';
import { unknownCompilerOf } from './plugins';
import { platformOf, resolutionOf } from './resolution';
import { checkSettings } from './settings';
import { postcssOf, stylePreludeOf } from './styles';
import { testPatternsOf } from './test-patterns';
import { sharedToolNamesOf, toolNamesOf, workerPreloadsOf } from './tools';
import { transformsOf } from './ways';

const SCRIPTS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const WORKSPACE_FILES = ['vitest.workspace', 'vitest.projects'];
/** Vitest and Vite look for these by themselves, so creating one changes the settings. */
const FOUND_BY_NAME = [
  ...['vite.config', 'vitest.config', ...WORKSPACE_FILES].flatMap((name) =>
    SCRIPTS.map((extension) => `${name}.${extension}`),
  ),
  ...WORKSPACE_FILES.map((name) => `${name}.json`),
];
/** Vitest's defaults name every manifest and config, of which those that matter are followed one by one. */
const DEFAULT_TRIGGER = /^\*\*\/(package\.json|(\{vitest,vite\}|vite(st)?)\.config\.\*)(\/\*\*)?$/;

export function toSuite(
  project: VitestProject,
  vitest: Vitest,
  filters: readonly string[],
  request: ProbeRequest,
): SuiteSettings {
  const { config } = project;
  const shared = vitest.config;
  const vite = viteConfigOf(project);
  refuseUnisolated(config, shared);
  checkSettings(config, vite);
  checkSettings(shared, viteConfigOf(vitest));
  const compiler = compilerOf(config, vite, request);
  const unknownCompiler = unknownCompilerOf(vite);
  const { resolution, tsconfigs } = resolutionOf(config, vite);
  const postcss = postcssOf(vite);
  const preloads = workerPreloadsOf(config, shared);

  const setupFiles = locateAll(
    [...config.setupFiles, ...(config.snapshotSerializers ?? []), config.diff],
    config.root,
  );
  const tools = toolsOf(
    [
      ...toolNamesOf(config),
      ...locateAll(sharedToolNamesOf(shared), shared.root),
      ...setupFiles.filter((file) => !isAbsolute(file)),
      ...preloads.modules,
      ...postcss.scripts,
    ],
    config.root,
  );
  recording.consulted.add(fromRoot(join(config.root, 'package.json')));
  const hasOwnConditions = preloads.addsConditions || Object.keys(config.testTransformMode ?? {}).length > 0;

  return {
    ...testPatternsOf(config, filters),
    configFiles: ownPaths([
      ...[vite, viteConfigOf(vitest)].flatMap(filesOf),
      ...compiler.tsconfigs,
      ...tsconfigs,
      ...postcss.candidates,
      ...postcss.manifests,
      ...preloads.files,
    ]),
    configFields: Object.fromEntries(ownPaths(postcss.manifests).map((file) => [file, ['postcss']])),
    perProjectConfigs: [],
    triggers: triggersOf(shared),
    ...tools,
    setupFiles: ownPaths(setupFiles),
    installedSetup: installedSpecifiersOf(setupFiles),
    packages: ['vitest', 'vite', ...tools.packages, ...packagesOf(setupFiles)],
    environments: environmentRulesOf(config, vite),
    sharesGlobals: sharingSetting(config, shared),
    coverageFolders: coverageFoldersOf(config, shared),
    movesSnapshots: [config, shared].some(movesSnapshots),
    doubt: unknownCompiler && `${unknownCompiler} may add code to any file`,
    modules: {
      resolution: hasOwnConditions ? { ...resolution, unknownConditions: true } : resolution,
      // Vite's module runner turns a missing name into undefined.
      nativeModules: config.experimental?.viteModuleRunner === false,
      decoratorMetadata: compiler.decoratorMetadata,
      keepsUnusedImports: compiler.keepsUnusedImports,
      typeChecks: config.typecheck.enabled ? 'project' : 'none',
      transforms: transformsOf(config, vite),
      injected: { imports: compiler.injectedImports, styles: stylePreludeOf(vite) },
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

function coverageFoldersOf(config: TestConfig, { coverage, root }: TestConfig): string[] | undefined {
  const reachesOut = (glob: string) => isAbsolute(glob) || glob.includes('..');
  if (!coverage.enabled || coverage.allowExternal || coverage.include?.some(reachesOut)) return undefined;
  return [root, config.root].map(fromRoot);
}

function movesSnapshots({ resolveSnapshotPath, snapshotOptions, snapshotEnvironment }: TestConfig): boolean {
  return Boolean(resolveSnapshotPath ?? snapshotOptions?.resolveSnapshotPath ?? snapshotEnvironment);
}

/** Vitest matches these globs against absolute paths, taking one that does not start with `**` from its root. */
function filesMatching(glob: string, root: string): TestPatterns {
  const anchored = isAbsolute(glob) || glob.startsWith('**') ? glob : slashed(resolve(root, glob));
  return { folders: ['.'], absolute: true, include: [globPattern(anchored)], exclude: [] };
}

function triggersOf({ forceRerunTriggers = [], setupFiles, snapshotSerializers, diff, root }: TestConfig) {
  // Vitest adds these modules to the list. They are followed symbol by symbol.
  const modules = new Set([...setupFiles, ...(snapshotSerializers ?? []), diff]);
  const globs = forceRerunTriggers.filter((glob) => !DEFAULT_TRIGGER.test(glob) && !modules.has(glob));
  return globs.map((glob) => filesMatching(glob, root));
}

function environmentRulesOf(config: TestConfig, vite: ViteConfig): EnvironmentRules {
  const { environment, environmentMatchGlobs = [], root } = config;
  const portable = (name: string) => (isAbsolute(name) ? `./${slashed(relative(root, name))}` : name);
  return {
    name: portable(environment),
    byGlob: environmentMatchGlobs.map(([glob, name]) => ({
      tests: filesMatching(glob, root),
      name: portable(name),
    })),
    folder: fromRoot(root),
    platforms: { browser: platformOf(vite, true), server: platformOf(vite, false) },
  };
}
