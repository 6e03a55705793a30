// Every key of `ProjectConfig`, `GlobalConfig` and `HasteConfig` in Jest 29 and 30.
import type { Config } from '@jest/types';
import { refuseUnknownSettings, type SettingsTable } from '../probe/child/known-settings';

const SETTINGS: SettingsTable = {
  /** `suite.ts` follows these. */
  namesModules: `
    coverageReporters dependencyExtractor filter globalSetup globalTeardown prettierPath reporters runtime setupFiles
    setupFilesAfterEnv snapshotResolver snapshotSerializers testEnvironment testResultsProcessor testRunner
    testSequencer`,
  /** What these load is recorded while the config loads. */
  namesConfigs: 'preset projects',
  /** See `transforms.ts`. */
  compiles: 'globals transform',
  /** See `resolution.ts`. */
  resolves: `
    cwd haste moduleDirectories moduleFileExtensions moduleNameMapper modulePaths resolver rootDir
    testEnvironmentOptions`,
  /** See `test-patterns.ts`. */
  choosesTests: `
    displayName modulePathIgnorePatterns nonFlagArgs roots runTestsByPath testMatch testPathIgnorePatterns
    testPathPattern testPathPatterns testRegex`,
  /** Some values of these make the target run whole, or decide whether it is wired and enforces coverage. */
  checked: `
    automock changedSince collectCoverage coverageThreshold findRelatedTests lastCommit onlyChanged onlyFailures runner
    shard skipFilter`,
  /** These only say how to treat files that are loaded for another reason. */
  filtersLoadedFiles: `
    collectCoverageFrom coveragePathIgnorePatterns extensionsToTreatAsEsm forceCoverageMatch skipNodeResolution
    transformIgnorePatterns unmockedModulePathPatterns`,
  namesOutput: 'cacheDirectory coverageDirectory outputFile',
  onlyInWatchMode: 'watch watchAll watchPathIgnorePatterns watchPlugins',
  namesNothing: `
    bail cache changedFilesWithAncestor ci clearMocks collectTests coverageProvider detectLeaks detectOpenHandles
    errorOnDeprecated expand fakeTimers forceExit id injectGlobals json listTests logHeapUsage maxConcurrency maxWorkers
    noSCM noStackTrace notify notifyMode openHandlesTimeout passWithNoTests randomize replname resetMocks resetModules
    restoreMocks runInBand runnerOptions sandboxInjectedGlobals seed showSeed silent slowTestThreshold snapshotFormat
    testFailureExitCode testLocationInResults testNamePattern testTimeout updateSnapshot useStderr verbose
    waitForUnhandledRejections watchman workerGracefulExitTimeout workerIdleMemoryLimit workerThreads`,
};

const HASTE_SETTINGS: SettingsTable = {
  resolves: 'defaultPlatform platforms',
  checked: 'hasteImplModulePath hasteMapModulePath',
  namesNothing: 'computeSha1 enableSymlinks forceNodeFilesystemAPI retainAllFiles throwOnModuleCollision',
};

/** Jest drops the keys that it does not know itself, so only those of a later Jest get here. */
export function checkSettings(project: Config.ProjectConfig, global: Config.GlobalConfig): void {
  refuseUnknownSettings('Jest', project, SETTINGS);
  refuseUnknownSettings('Jest', global, SETTINGS);
  refuseUnknownSettings('Jest haste', project.haste, HASTE_SETTINGS);
}
