// The runner that Jest is handed in place of the user's. It reports the skipped files, and passes the others on.
import type { Config } from '@jest/types';
import { inWorkers, recordedConfig, whileRecording } from '../record/workers';
import { Ends } from './ends';
import { defaultExportOf, type Listener, type RunnerClass, type Test, type TestResult } from './jest-types';
import { standIns, type Run } from './prepare';
import { skippedResult } from './results';
import { inOrder } from './tasks';

export { prepareRun } from './prepare';

export default class NarrowingRunner {
  readonly supportsEventEmitters = true;
  private readonly listeners = new Map<string, Listener>();

  constructor(
    private readonly globalConfig: Config.GlobalConfig,
    private readonly context: unknown,
    private readonly runnerOptions: unknown,
  ) {}

  on(event: string, listener: Listener): () => void {
    this.listeners.set(event, listener);
    return () => void this.listeners.delete(event);
  }

  async runTests(tests: readonly Test[], watcher: unknown, { serial }: { serial: boolean }): Promise<void> {
    const run = tests[0] && standIns.get(tests[0].context)?.run;
    if (!run) return;
    const ends = new Ends(run, this.globalConfig);
    const runAll = async () => {
      const running = inOrder(await this.reportSkipped(tests, run), run.tasks, this.globalConfig);
      const runnerOf = (test: Test) => asGiven(test).context.config.runner;
      for (const module of new Set(running.map(runnerOf))) {
        const own = running.filter((test) => runnerOf(test) === module);
        await this.delegate(module, own, { run, ends, watcher, serial });
      }
    };
    await (run.recording ? whileRecording(run.recording, ends.all, runAll) : runAll());
    ends.report();
  }

  /** Returns the other tests. */
  private async reportSkipped(tests: readonly Test[], run: Run): Promise<Test[]> {
    const skipped = await run.skipped();
    for (const test of tests) {
      const file = skipped.get(test.path);
      if (!file) continue;
      await this.listeners.get('test-file-start')?.([test]);
      await this.listeners.get('test-file-success')?.([test, skippedResult(asGiven(test), file)]);
    }
    return tests.filter(({ path }) => !skipped.has(path));
  }

  private async delegate(
    module: string,
    tests: readonly Test[],
    { run, ends, watcher, serial: inBand }: Delegation,
  ) {
    const Runner = defaultExportOf<RunnerClass>(require(module));
    const runner = new Runner(this.globalConfig, this.context, this.runnerOptions);
    const serial = inBand || Boolean(runner.isSerial);
    const scheduled = new Map(
      tests.map((test) => [run.recording ? recorded(asGiven(test)) : asGiven(test), test]),
    );

    for (const [event, listener] of this.listeners) {
      runner.on(event, ([subject, ...rest]) => {
        const test = scheduled.get(subject as Test);
        if (test && event === 'test-file-success') ends.add(asGiven(test), rest[0] as TestResult);
        if (test && event === 'test-file-failure') ends.add(asGiven(test), undefined);
        return listener([test ?? subject, ...rest]);
      });
    }
    const start = () => runner.runTests([...scheduled.keys()], watcher, { serial });
    await (run.recording && !serial ? inWorkers(start) : start());
  }
}

interface Delegation {
  readonly run: Run;
  readonly ends: Ends;
  readonly watcher: unknown;
  readonly serial: boolean;
}

function asGiven(test: Test): Test {
  return { ...test, context: standIns.get(test.context)?.context ?? test.context };
}

function recorded(test: Test): Test {
  return { ...test, context: { ...test.context, config: recordedConfig(test.context.config) } };
}
