import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { HOOK } from '@nx-impact/core/verify';
import { TEST_MILLISECONDS, type Job } from '../job';
import { report, settings } from './channel';

interface FileResult {
  readonly testFilePath: string;
  readonly testExecError?: { readonly message: string };
  readonly failureMessage?: string;
  readonly testResults: readonly { readonly status: string; readonly fullName: string }[];
}

const TESTED = `${HOOK}Tested`;

/** Jest takes these only as files. In a folder of this name, no transformer is asked about them. */
const MODULES = {
  // A global setup may start a database, so this takes its place. From here on the user's code runs.
  'arm.cjs': `module.exports = () => process.${HOOK}().arm();`,
  'reporter.cjs': `module.exports = class { onTestResult(_, result) { process.${TESTED}(result); } };`,
};

/** Runs the files in this process. Resolves to the message of the first that failed, if one did. */
export async function runJest({ request: { start }, files }: Job): Promise<string | undefined> {
  const folder = join(settings.temp, 'node_modules');
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(MODULES)) writeFileSync(join(folder, name), text);
  let firstError: string | undefined;
  Reflect.set(process, TESTED, ({ testFilePath, testExecError, testResults, failureMessage }: FileResult) => {
    const failed = testResults.filter(({ status }) => status === 'failed').map(({ fullName }) => fullName);
    firstError ??= testExecError?.message || failureMessage || undefined;
    report({ kind: 'tested', test: testFilePath, failures: testExecError ? ['the file'] : failed });
  });

  process.env['NODE_ENV'] ??= 'test';
  // Nx sets these for a config in TypeScript.
  process.env['TS_NODE_TRANSPILE_ONLY'] = 'true';
  process.env['TS_NODE_COMPILER_OPTIONS'] ??= JSON.stringify({
    moduleResolution: 'Node10',
    module: 'commonjs',
    customConditions: null,
  });
  const fromJest = createRequire(createRequire(join(process.cwd(), 'index.js')).resolve('jest/package.json'));
  const fromCli = createRequire(fromJest.resolve('jest-cli/package.json'));
  const given =
    'args' in start
      ? await fromCli('yargs')(start.args).options(fromCli('./').yargsOptions).exitProcess(false).parseAsync()
      : { config: resolve(settings.root, String(start.options['jestConfig'])) };
  const argv = {
    ...Object.fromEntries(Object.entries(given).filter(([name]) => !/-|^testPathPattern/.test(name))),
    ...{
      _: files,
      $0: 'jest',
      runTestsByPath: true,
      runInBand: true,
      maxWorkers: undefined,
      ci: true,
      bail: 0,
    },
    ...{ coverage: false, collectCoverage: false, watchman: false, skipFilter: true, injectGlobals: true },
    ...{ outputFile: undefined, testNamePattern: undefined, updateSnapshot: false },
    testTimeout: TEST_MILLISECONDS,
    cacheDirectory: join(settings.temp, 'jest'),
    globalSetup: join(folder, 'arm.cjs'),
    globalTeardown: join(folder, 'arm.cjs'),
    reporters: [join(folder, 'reporter.cjs')],
  };
  await fromJest('./').runCLI(
    argv,
    given.projects ?? [given.config && !('args' in start) ? given.config : process.cwd()],
  );
  return firstError;
}
