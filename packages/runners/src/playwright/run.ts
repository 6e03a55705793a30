// The entry that joins Playwright's main process. As a plugin it comes before the servers start, and narrows the run.
// As a reporter it learns how the tests ended.
import { relative } from 'node:path';
import { debuglog } from 'node:util';
import type { FullConfig, Reporter, Suite, TestError } from '@playwright/test/reporter';
import { type Claim, claimTask } from '../narrowing/claim';
import { reportOutcomes, wantsOutcomes } from '../outcome/channel';
import { now } from '../record/events';
import { beginTask, type RecordingTask } from '../record/task/task';
import { followChildren } from '../servers/server';
import { finishRecording } from './attribution';
import { readFlags } from './flags';
import { leaveOutSkipped } from './leave-out';
import { type MainRecording, recordMainProcess } from './main-process';
import { fileResultsOf, specRunsOf } from './verdicts';

/** What Playwright hands a plugin: all the reporters of the run, as one. */
interface Reporters {
  onError(error: TestError): void;
  onEnd(result: { status: 'passed' }): Promise<unknown>;
  onExit(): Promise<void>;
}

const debug = debuglog('nx-impact');
let hasReporter = false;
let setupBegan: number | undefined;
let claim: Claim | undefined;
let reporters: Reporters | undefined;
let leftOut: ReadonlySet<string> | undefined;
let task: RecordingTask | undefined;
let main: MainRecording | undefined;

export const plugin = {
  name: 'nx-impact',
  async setup(config: FullConfig, _configDir: string, all: Reporters): Promise<void> {
    const flags = readFlags(process.argv.slice(3));
    claim = claimTask();
    const narrowed = claim && leaveOutSkipped(claim, config, flags);
    reporters = all;
    leftOut = narrowed?.leftOut;
    // With no file left, Playwright would start the servers and then fail.
    if (narrowed?.hasWork === false) await endEmptyRun(all);
    if (!hasReporter || flags.partial || config.shard || process.env['PWDEBUG']) return;

    task = await beginTask();
    if (!task) return;
    if (config.globalSetup) {
      setupBegan = now();
      main = recordMainProcess(task.session);
    }
    // Playwright starts the commands of `webServer` through a shell, and its own workers and browsers directly.
    followChildren(task.session, (args) => args.includes('-c') || args.includes('/c'));
  },
};

/** The reporters still write their files, or those of an earlier run would pass for this one's. */
async function endEmptyRun(all: Reporters): Promise<never> {
  await all.onEnd({ status: 'passed' });
  await all.onExit();
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(0);
}

/** Playwright refuses a spec file that another imports, but only if it is to run both. */
function importErrorIn(suite: Suite, { rootDir }: FullConfig): TestError | undefined {
  for (const { path, tests } of specRunsOf(suite)) {
    const imported = tests.find(({ location }) => leftOut?.has(location.file))?.location.file;
    if (!imported) continue;
    const [importer, importee] = [path, imported].map((file) => relative(rootDir, file));
    return { message: `Error: test file "${importer}" should not import test file "${importee}"` };
  }
  return undefined;
}

export async function afterGlobalSetup(): Promise<void> {
  await main?.afterSetup();
}

export default class Recorder implements Reporter {
  private begun: { readonly config: FullConfig; readonly suite: Suite } | undefined;
  private hasErrors = false;
  private foundNothing = false;
  private importError: TestError | undefined;

  constructor() {
    hasReporter = true;
    // A run of Playwright that a spec starts is none of this task's.
    delete process.env['PW_TEST_REPORTER'];
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.begun = { config, suite };
    main?.afterLoading();
    this.importError = importErrorIn(suite, config);
    if (this.importError) reporters?.onError(this.importError);
  }

  onError({ message = '' }: TestError): void {
    if (message.includes('No tests found')) this.foundNothing = true;
    else this.hasErrors = true;
  }

  /** The files that were left may hold no test, as when `grep` leaves all theirs out. A full run would have found some. */
  async onEnd(): Promise<{ status: 'passed' | 'failed' } | undefined> {
    await this.report();
    if (this.importError) return { status: 'failed' };
    const hasSkipped = claim?.mode === 'narrow' && claim.task.skipped.length > 0;
    return hasSkipped && this.foundNothing && !this.hasErrors ? { status: 'passed' } : undefined;
  }

  private async report(): Promise<void> {
    const specs = this.begun ? specRunsOf(this.begun.suite) : [];
    if (claim && wantsOutcomes(claim)) reportOutcomes(claim, fileResultsOf(specs));
    if (!task) return;
    try {
      await main?.end();
      const projects = this.begun?.config.projects ?? [];
      finishRecording(task, { specs, projects, setupBegan, hasErrors: this.hasErrors });
    } catch (error) {
      debug('the run could not be recorded: %o', error);
      task.finish([]);
    }
  }
}
