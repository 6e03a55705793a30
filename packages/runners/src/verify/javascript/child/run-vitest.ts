import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CliOptions, Vitest, VitestNode } from '../../../vitest/api';
import { EXECUTOR_CONFIGS } from '../../../vitest/start';
import { TEST_MILLISECONDS, type Job } from '../job';
import { report, settings } from './channel';

interface Task {
  readonly name: string;
  readonly tasks?: readonly Task[];
  readonly result?: { readonly state: string; readonly errors?: readonly { readonly message: string }[] };
}

interface Running extends Vitest {
  readonly state: {
    getFiles(): readonly (Task & { readonly filepath: string })[];
    getUnhandledErrors(): readonly Error[];
  };
  start(filters: readonly string[]): Promise<unknown>;
}

/** One thread at a time, in this process, where the guard is and which one signal ends. */
const IN_ONE_THREAD = { pool: 'threads', fileParallelism: false, maxWorkers: 1, minWorkers: 1 };

/** Runs the files in a thread of this process. Resolves to the message of the first that failed, if one did. */
export async function runVitest(job: Job): Promise<string | undefined> {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env['NODE_ENV'] ?? 'test' });
  const manifest = createRequire(join(process.cwd(), 'index.js')).resolve('vitest/package.json');
  const node: VitestNode = await import(pathToFileURL(join(dirname(manifest), 'dist/node.js')).href);
  const { options, plugins } = invocation(job, node);
  const off = { enabled: false };
  const quiet = {
    run: true,
    watch: false,
    api: false,
    ui: false,
    update: false,
    bail: 0,
    reporters: [{}],
    outputFile: undefined,
  };
  const all = {
    ...options,
    ...quiet,
    ...IN_ONE_THREAD,
    coverage: off,
    typecheck: off,
    browser: off,
    testNamePattern: undefined,
  };
  const vitest = (await node.createVitest('test', all, { plugins })) as Running;
  // A global setup may start a database, and would run where there is no guard.
  for (const { config } of [vitest, ...vitest.projects])
    Object.assign(config, {
      ...IN_ONE_THREAD,
      hookTimeout: TEST_MILLISECONDS,
      testTimeout: TEST_MILLISECONDS,
      globalSetup: [],
      poolMatchGlobs: [],
      browser: { ...config.browser, ...off },
    });

  const reported = new Set<string>();
  const reportFinished = () => {
    for (const file of vitest.state.getFiles()) {
      if (reported.has(file.filepath) || !/^(pass|fail|skip)$/.test(file.result?.state ?? '')) continue;
      reported.add(file.filepath);
      report({ kind: 'tested', test: file.filepath, failures: failedIn(file).map(({ name }) => name) });
    }
  };
  const clock = setInterval(reportFinished, 200);
  await vitest.start(job.files);
  clearInterval(clock);
  reportFinished();
  const failures = vitest.state
    .getFiles()
    .flatMap(failedIn)
    .flatMap(({ result }) => result?.errors ?? []);
  const [first] = [...failures, ...vitest.state.getUnhandledErrors()];
  return reported.size === 0 && !first ? 'it found no test file' : first?.message;
}

function failedIn(task: Task): Task[] {
  return task.result?.state === 'fail' ? [task, ...(task.tasks ?? []).flatMap(failedIn)] : [];
}

function invocation(
  { request: { start, projectRoot } }: Job,
  node: VitestNode,
): { options: CliOptions; plugins: object[] } {
  if ('args' in start) {
    const args = start.args[0] === 'run' ? start.args.slice(1) : start.args;
    const parsed = args.length > 0 ? node.parseCLI?.(['vitest', 'run', ...args]) : undefined;
    return { options: { ...parsed?.options, exclude: undefined }, plugins: [] };
  }
  const { configFile, mode } = start.options;
  const candidates = configFile
    ? [String(configFile)]
    : EXECUTOR_CONFIGS.map((name) => `${projectRoot}/${name}`);
  const config = candidates.map((file) => resolve(settings.root, file)).find(existsSync);
  // Nx's executor uses the project's root unless the config names one.
  const handler = (own: { root?: string }) =>
    void (own.root = resolve(own.root ?? resolve(settings.root, projectRoot)));
  return {
    options: { config, ...(mode ? { mode } : {}) },
    plugins: [{ name: 'root', config: { order: 'pre', handler } }],
  };
}
