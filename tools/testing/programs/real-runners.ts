import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '../repository';
import type { Program, Results, Runner } from './generate';

interface Report {
  readonly testResults: readonly {
    readonly name: string;
    readonly assertionResults: readonly { readonly failureMessages: readonly string[] }[];
  }[];
}

/** Each test fails with what it observed, which is the one way to get a value into both runners' reports. */
const SETUP = `const declare = globalThis.test;
globalThis.test = (body) => declare('observes', async () => { throw new Error('<<' + encodeURI(String(await body())) + '>>'); });`;
export const SWC = {
  swcrc: false,
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
};
const COMMANDS: Record<Runner, string[]> = {
  jest: [
    'node_modules/jest/bin/jest.js',
    '--runInBand',
    '--no-watchman',
    '--json',
    '--outputFile=report.json',
  ],
  vitest: ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json', '--outputFile=report.json'],
};

function configOf(runner: Runner, tests: readonly string[]): Record<string, string> {
  const jest = {
    transform: { '\\.[jt]s$': ['@swc/jest', SWC] },
    testMatch: tests.map((test) => `<rootDir>/${test}`),
    setupFilesAfterEnv: ['<rootDir>/setup.js'],
    cacheDirectory: '<rootDir>/cache',
    testEnvironment: 'node',
  };
  const test = {
    globals: true,
    include: tests,
    setupFiles: ['setup.js'],
    pool: 'vmThreads',
    maxWorkers: 1,
    minWorkers: 1,
  };
  return runner === 'jest'
    ? { 'jest.config.json': JSON.stringify(jest) }
    : { 'vitest.config.mjs': `export default ${JSON.stringify({ cacheDir: 'cache', test })};` };
}

/** Runs the tests of many programs, each in a folder of its own, in one start of the installed Jest or Vitest. */
export function executeReally(programs: readonly Program[]): Results[] {
  const runner = programs[0]?.runner ?? 'jest';
  const inFolders = programs.flatMap(({ files }, index) =>
    Object.entries(files).map(([path, text]) => [`p${index}/${path}`, text]),
  );
  const tests = programs.flatMap((program, index) => program.tests.map((test) => `p${index}/${test}`));
  const { root } = createRepository({
    ...Object.fromEntries(inFolders),
    ...configOf(runner, tests),
    'setup.js': SETUP,
  });
  const { stderr } = spawnSync(process.execPath, COMMANDS[runner], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (!existsSync(join(root, 'report.json'))) throw new Error(`${runner} did not run: ${stderr}`);

  const report: Report = JSON.parse(readFileSync(join(root, 'report.json'), 'utf8'));
  const messages = new Map(
    report.testResults.map(({ name, assertionResults }) => [
      name,
      assertionResults[0]?.failureMessages[0] ?? '',
    ]),
  );
  return programs.map((program, index) =>
    program.tests.map(
      (test) => /^Error: <<(.*)>>/.exec(messages.get(join(root, `p${index}`, test)) ?? '')?.[1],
    ),
  );
}
