// The entry of the child process that loads a Vitest config as Angular's unit-test builder does, and compiles nothing.
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundlePath, digestOf, type ModuleSettings } from '@nx-impact/core/model';
import { installed } from '../probe/child/installed';
import { ownPaths, root } from '../probe/child/paths';
import { serveProbe } from '../probe/child/serve';
import { keepsUnusedImports, readTsconfig } from '../probe/child/tsconfig';
import { Unsupported } from '../probe/child/unsupported';
import type { SuiteSettings } from '../probe/protocol';
import { type TestConfig, viteConfigOf, type VitestNode } from '../vitest/api';
import { toSuite } from '../vitest/suite';
import { writesTestReport } from '../vitest/task/reports';
import { FIRST_VERSION, PACKAGED_CONFIG } from './builder';
import type { ProbeOptions } from './runner';

const MAIN_FIELDS = ['es2020', 'es2015', 'browser', 'module', 'main'];
const PLATFORM = { conditions: ['es2020', 'es2015', 'browser', 'module'], mainFields: MAIN_FIELDS };
const SHARED_MODULES =
  "The builder lets its test files share their modules: set test.isolate to true in its Vitest config, and do not turn the target's option isolate off.";

serveProbe(async (request) => {
  if (!('options' in request.start)) throw new Error('The builder has no command.');
  const options = request.start.options as unknown as ProbeOptions;
  if (installed('@angular/build', root).version[0] < FIRST_VERSION)
    throw new Unsupported(`This builder takes no Vitest config: use Angular ${FIRST_VERSION} or later.`);

  const vitest = await startAsBuilder(options);
  try {
    const [project = vitest] = vitest.projects;
    if (project.config.isolate === false) throw new Unsupported(SHARED_MODULES);
    const { coverage } = vitest.config;
    const limits = Object.entries({ ...coverage.thresholds, ...options.coverageThresholds });
    const hasCoverageThresholds = limits.some(
      ([name, limit]) => limit && !/^(perFile|autoUpdate)$/.test(name),
    );
    const isWired = viteConfigOf(vitest).plugins.some(({ name }) => name === 'nx-impact');
    const collects = Boolean(options.coverage ?? coverage.enabled);
    return {
      // These targets leave no records, from which the coverage of a skipped file could be carried.
      enforcesCoverage: collects,
      hasCoverageThresholds,
      writesReports: collects || writesTestReport(vitest),
      missingWiring: wiringAdvice(options, isWired),
      suites: [asCompiled(toSuite(project, vitest, [], request), options.tsConfig)],
    };
  } finally {
    await vitest.close();
  }
});

/** A target with no config is described as it will be once `init` has given it the packaged one. */
async function startAsBuilder({ config, tests, isolate, reporters }: ProbeOptions) {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env['NODE_ENV'] ?? 'test' });
  const entry = installed('vitest', root).require.resolve('./dist/node.js');
  const node: VitestNode = await import(pathToFileURL(entry).href);
  const handler = (own: { test?: Partial<TestConfig> & { projects?: unknown } }) => {
    const defaults = { environment: 'jsdom', isolate: false };
    const overrides = {
      include: tests,
      ...(isolate !== undefined && { isolate }),
      ...(reporters && { reporters }),
    };
    own.test = { ...defaults, ...own.test, ...overrides };
    delete own.test.projects;
  };
  const packaged = join(dirname(bundlePath('vitest')), 'angular', 'isolated.mjs');
  const quiet = { run: true, watch: false, api: false, ui: false, open: false };
  return node.createVitest(
    'test',
    { root, config: config ? resolve(root, config) : packaged, ...quiet },
    { plugins: [{ name: 'nx-impact-probe', config: { order: 'pre', handler } }] },
  );
}

function wiringAdvice({ config }: ProbeOptions, isWired: boolean): string | undefined {
  if (!config) return `Set the target's option runnerConfig to "${PACKAGED_CONFIG}".`;
  return isWired ? undefined : `Add nxImpact() from 'nx-impact/vitest' to the plugins of ${config}.`;
}

/** esbuild and Angular's compiler resolve and compile the workspace's files. Vite sees only their bundles. */
function asCompiled(suite: SuiteSettings, tsConfig: string): SuiteSettings {
  const tsconfig = readTsconfig(resolve(root, tsConfig));
  const resolution: ModuleSettings['resolution'] = {
    ...PLATFORM,
    // The build target may name its own.
    unknownConditions: true,
    importsAreRequires: false,
    extensions: ['.ts', '.tsx', '.mjs', '.js', '.cjs'],
    aliases: [],
    modulePaths: [],
    tsconfig: [tsConfig],
    tsconfigOrder: 'first',
  };
  const hasAliases = suite.modules.resolution.aliases.length > 0;
  return {
    ...suite,
    configFiles: [...suite.configFiles, ...ownPaths(tsconfig.files)],
    environments: { ...suite.environments, platforms: { browser: PLATFORM, server: PLATFORM } },
    doubt:
      suite.doubt ?? (hasAliases ? 'its Vitest config has aliases, which apply after bundling' : undefined),
    compilesTogether: true,
    modules: {
      resolution,
      nativeModules: true,
      // Angular injects by the types of a constructor's parameters.
      decoratorMetadata: true,
      keepsUnusedImports: keepsUnusedImports(tsconfig.options),
      typeChecks: 'none',
      transforms: [{ pattern: '', digest: digestOf(['angular', tsConfig]) }],
      mockRoots: [],
    },
  };
}
