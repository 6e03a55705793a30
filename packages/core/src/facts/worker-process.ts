import { fork, type ChildProcess } from 'node:child_process';
import { tmpdir } from 'node:os';
import { UserError } from '../model/error';
import type { Answer, Job } from './protocol';

/** A child process that parses. It keeps its parent alive only while it has work. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private started = false;
  private ending: string | undefined;
  private onAnswer: ((answer: Answer) => void) | undefined;
  private onEnd: (() => void) | undefined;

  constructor(
    private readonly script: string,
    warm?: string,
  ) {
    this.child = fork(script, warm ? [warm] : [], {
      // A crash may leave a core dump in the current folder.
      cwd: tmpdir(),
      // Node reads extra certificates as it starts, which can take longer than the parse. A worker needs none.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('message', (message: Answer | 'started') => {
      if (message === 'started') this.started = true;
      else this.onAnswer?.(message);
    });
    this.child.on('error', (error) => this.end(`could not run (${error.message})`));
    this.child.on('close', (code, signal) => this.end(`crashed (${signal ?? `exit code ${code}`})`));
    this.hold(false);
  }

  get alive(): boolean {
    return this.ending === undefined;
  }

  /** The answers, in order. If the process dies or hangs, the last one says so and later jobs get none. */
  run(jobs: readonly Job[], patienceSeconds: number): Promise<Answer[]> {
    return new Promise((resolve, reject) => {
      const answers: Answer[] = [];
      // Ticks, not one timeout: time for which this process was busy or suspended is not the worker's fault.
      let silentSeconds = 0;
      const clock = setInterval(() => {
        if (++silentSeconds > patienceSeconds && this.started) this.stop(`took over ${patienceSeconds} s`);
        else if (silentSeconds > startupSeconds && !this.started) this.stop('did not start');
      }, 1000);
      const finish = () => {
        clearInterval(clock);
        this.onAnswer = this.onEnd = undefined;
        this.hold(false);
      };
      this.onAnswer = (answer) => {
        silentSeconds = 0;
        if (answers.push(answer) < jobs.length) return;
        finish();
        resolve(answers);
      };
      this.onEnd = () => {
        finish();
        if (this.started) resolve([...answers, { failure: `the parser ${this.ending}`, fatal: true }]);
        else reject(new UserError(`The worker ${this.script} ${this.ending}: reinstall nx-impact.`));
      };
      this.hold(true);
      // A message to a process that has died is dealt with when it closes.
      this.child.send?.(jobs, () => {});
    });
  }

  stop(reason = 'was stopped'): void {
    this.child.kill('SIGKILL');
    this.end(reason);
  }

  private end(reason: string) {
    this.ending ??= reason;
    this.onEnd?.();
  }

  private hold(busy: boolean) {
    for (const handle of [this.child, this.child.channel]) handle?.[busy ? 'ref' : 'unref']();
  }
}

const startupSeconds = 60;
