// The runner that Jest is handed in place of the user's. It reports the skipped files, and passes the others on.
import type { Config } from '@jest/types';
import { reportOutcomes, wantsOutcomes } from '../../outcome/channel';
import type { FileEnd } from '../../record';
import { inWorkers, recordedConfig, whileRecording } from '../record/workers';
import { defaultExportOf, type Listener, type RunnerClass, type Test, type TestResult } from './jest-types';
import { inOrder, standIns, type Run } from './prepare';
import { endOf, skippedResult } from './results';

export { prepareRun } from './prepare';

export default class NarrowingRunner {
  readonly supportsEventEmitters = true;
  private readonly listeners = new Map<string, Listener>();
  private readonly ends: FileEnd[] = [];

  constructor(
    private readonly globalConfig: Config.GlobalConfig,
    private readonly context: unknown,
    private readonly runnerOptions: unknown,
  ) {}

  on(event: string, listener: Listener): () => void {
    this.listeners.set(event, listener);
    return () => void this.listeners.delete(event);
  }

  async runTests(tests: readonly Test[], watcher: unknown, options: { serial: boolean }): Promise<void> {
    const run = tests[0] && standIns.get(tests[0].context)?.run;
    if (!run) return;
    const running: Test[] = [];
    for (const test of tests) {
      const reason = run.reasons.get(test.path);
      if (reason === undefined) running.push(test);
      else await this.reportSkipped(test, reason);
    }

    const runAll = async () => {
      const ordered = inOrder(running, run, this.globalConfig);
      const runnerOf = (test: Test) => asGiven(test).context.config.runner;
      for (const runner of new Set(ordered.map(runnerOf))) {
        const own = ordered.filter((test) => runnerOf(test) === runner);
        await this.delegate(runner, own, run, watcher, options.serial);
      }
    };
    await (run.recording ? whileRecording(run.recording, this.ends, runAll) : runAll());
    if (run.claim && wantsOutcomes(run.claim)) {
      reportOutcomes(
        run.claim,
        this.ends.map(({ path, result, milliseconds }) => ({
          path,
          milliseconds,
          failed: result === 'failed',
        })),
      );
    }
  }

  private async reportSkipped(test: Test, reason: string): Promise<void> {
    await this.listeners.get('test-file-start')?.([test]);
    await this.listeners.get('test-file-success')?.([test, skippedResult(asGiven(test), reason)]);
  }

  private async delegate(module: string, tests: Test[], run: Run, watcher: unknown, inBand: boolean) {
    const Runner = defaultExportOf<RunnerClass>(require(module));
    const runner = new Runner(this.globalConfig, this.context, this.runnerOptions);
    const serial = inBand || Boolean(runner.isSerial);
    const scheduled = new Map(
      tests.map((test) => [run.recording ? recorded(asGiven(test)) : asGiven(test), test]),
    );

    for (const [event, listener] of this.listeners) {
      runner.on(event, ([subject, ...rest]) => {
        const test = scheduled.get(subject as Test);
        if (test && event !== 'test-file-start') {
          const result = event === 'test-file-success' ? (rest[0] as TestResult) : undefined;
          this.ends.push(endOf(test, result, this.globalConfig));
        }
        return listener([test ?? subject, ...rest]);
      });
    }
    const start = () => runner.runTests([...scheduled.keys()], watcher, { serial });
    await (run.recording && !serial ? inWorkers(start) : start());
  }
}

function asGiven(test: Test): Test {
  return { ...test, context: standIns.get(test.context)?.context ?? test.context };
}

function recorded(test: Test): Test {
  return { ...test, context: { ...test.context, config: recordedConfig(test.context.config) } };
}
