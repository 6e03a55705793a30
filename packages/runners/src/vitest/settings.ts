// Every key of the resolved config in Vitest 1 to 5, and in Vite 5 to 8.
import { refuseUnknownSettings, type SettingsTable, stringsIn } from '../probe/child/known-settings';
import type { TestConfig, ViteConfig } from './api';

const TEST_SETTINGS: SettingsTable = {
  /** `suite.ts` and `tools.ts` follow these. */
  namesModules: `
    coverage diff env execArgv experimental globalSetup reporter reporters runner setupFiles snapshotEnvironment
    snapshotSerializers typecheck`,
  namesFiles: 'forceRerunTriggers resolveSnapshotPath snapshotOptions',
  namesConfigs: 'c config configLoader extends mode projects resolvedProjects test viteOverrides workspace',
  /** See `environments.ts`. */
  choosesEnvironment: 'dom environment environmentMatchGlobs testTransformMode',
  /** Vitest hands these to Vite, whose settings are read instead. */
  passedToVite: 'alias base defines viteDefine',
  /** See `test-patterns.ts`. */
  choosesTests: 'cliExclude dir exclude filters include includeSource project r root',
  /** See `isolation.ts`. */
  isolates: 'browser isolate pool poolMatchGlobs poolOptions poolRunner',
  /** With these Vitest chooses tests by itself, so the target runs whole. */
  checked: 'changed cliOptions lastFailed related shard sinceLastRun',
  /** These only say how to treat files that are loaded for another reason. */
  filtersLoadedFiles: 'css deps server',
  /** These hold values and functions of the config, which is followed as a whole. */
  holdsValues: `
    chaiConfig environmentOptions expect fakeTimers onConsoleLog onStackTrace onUnhandledError provide sequence
    snapshotFormat tags`,
  namesOutput: 'attachmentsDir cache dumpDir fsModuleCachePath outputFile outputJson reportsDirectory',
  onlyInOtherModes: `
    api benchmark benchmarkOnly clearCache compare filesOnly json listTags mergeReports mergeReportsLabel open
    standalone staticParse staticParseConcurrency ui uiBase uiOptions w watch watchExclude watchTriggerPatterns`,
  namesNothing: `
    -- allowOnly bail clearMocks clearScreen color dangerouslyIgnoreUnhandledErrors detectAsyncLeaks
    disableConsoleIntercept expandSnapshotDiff fileParallelism fsModuleCache globals hash hideSkippedTests hookTimeout
    includeTaskLocation injectCjsGlobals inspect inspectBrk inspector logHeapUsage maxConcurrency maxWorkers minWorkers
    mockReset name passWithNoTests printConsoleTrace providedOptions repeats restoreMocks retry run search segfaultRetry
    sharedViteServer silent slowTestThreshold strictTags t tagsFilter taskTitleValueFormatTruncate teardownTimeout
    testNamePattern testTimeout u unstubEnvs unstubGlobals update vmMemoryLimit`,
  /** Vitest 5 derives these from the settings above. */
  internal: `
    _apiRequested _browserContribution _cliFilters _containerConfigFiles _diffOptions _moduleRunnerOptions
    _rawTestConfig _scriptDefines`,
  /** Nx and its users pass these to a target, and no supported Vitest reads them. */
  ignoredByVitest: '_ ci codeCoverage maxThreads minThreads runMode threads verbose',
};

const EXPERIMENTAL_SETTINGS: SettingsTable = {
  namesModules: 'openTelemetry vcsProvider',
  loadsModules: 'nodeLoader viteModuleRunner',
  namesOutput: 'fsModuleCachePath',
  namesNothing: `
    diagnostics fsModuleCache importDurations preParse printImportBreakdown recordDependencies traceTimeline`,
};

const POOL_SETTINGS: SettingsTable = {
  namesModules: 'execArgv',
  isolates: 'isolate singleFork singleThread',
  namesNothing: 'maxForks maxThreads memoryLimit minForks minThreads useAtomics',
};

const VITE_SETTINGS: SettingsTable = {
  namesConfigs: 'configFile configFileDependencies env envDir envPrefix inlineConfig mode root test tsconfig',
  /** See `compiler.ts`, `plugins.ts` and `styles.ts`. */
  compiles: 'css define esbuild oxc plugins',
  /** See `resolution.ts`. */
  resolves: 'environments resolve ssr',
  filtersLoadedFiles: 'assetsInclude json optimizeDeps rawAssetsInclude',
  namesOutput: 'cacheDir',
  onlyToServeOrBuild: `
    additionalAllowedHosts appType base build builder decodedBase dev devtools html input preview publicDir rawBase
    server webSocketToken worker`,
  namesNothing: 'command configLoader experimental future legacy logLevel',
};

export function checkSettings(config: TestConfig, vite: ViteConfig): void {
  refuseUnknownSettings('Vitest', config, TEST_SETTINGS);
  refuseUnknownSettings('experimental Vitest', config.experimental ?? {}, EXPERIMENTAL_SETTINGS);
  refuseUnknownSettings('Vitest pool', config.poolOptions?.[config.pool] ?? {}, POOL_SETTINGS);
  // Vite keeps its own state among its settings, and adds to it in minor releases. Only text can name a file.
  const textual = Object.entries(vite).filter(([, value]) => stringsIn(value).length > 0);
  refuseUnknownSettings('Vite', Object.fromEntries(textual), VITE_SETTINGS);
}
