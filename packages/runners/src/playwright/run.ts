// The entry that joins Playwright's main process. As a plugin it comes before the servers start, and narrows the run.
// As a reporter it learns how the tests ended.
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

const debug = debuglog('nx-impact');
let hasReporter = false;
let setupBegan: number | undefined;
let claim: Claim | undefined;
let task: RecordingTask | undefined;
let main: MainRecording | undefined;

export const plugin = {
  name: 'nx-impact',
  async setup(config: FullConfig): Promise<void> {
    const flags = readFlags(process.argv.slice(3));
    claim = claimTask();
    // With no file left, Playwright would start the servers and then fail.
    if (claim && !leaveOutSkipped(claim, config, flags)) process.exit(0);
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

export async function afterGlobalSetup(): Promise<void> {
  await main?.afterSetup();
}

export default class Recorder implements Reporter {
  private begun: { readonly config: FullConfig; readonly suite: Suite } | undefined;
  private hasErrors = false;
  private foundNothing = false;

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
  }

  onError({ message = '' }: TestError): void {
    if (message.includes('No tests found')) this.foundNothing = true;
    else this.hasErrors = true;
  }

  /** The files that were left may hold no test, as when `grep` leaves all theirs out. A full run would have found some. */
  async onEnd(): Promise<{ status: 'passed' } | undefined> {
    await this.report();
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
