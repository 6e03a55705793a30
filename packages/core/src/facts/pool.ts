import { availableParallelism, tmpdir } from 'node:os';
import { Child } from '../child/child';
import { DEBUG_HINT } from '../model/debug';
import { UserError } from '../model/error';
import type { Answer, Job } from './protocol';

type Worker = Child<readonly Job[], void, Answer>;

const jobsPerMessage = 32;
/** Starting a worker costs about as much as parsing this much text. */
const charactersPerWorker = 500_000;
const mostWorkers = 8;
const idleMs = 10_000;

/** Parses in child processes, because a crash of a native parser takes its whole process, threads and all. */
export class Pool {
  private idle: Worker[] = [];
  private retirement: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: string,
    private readonly patienceSeconds = 30,
  ) {}

  warmUp(extension: string | undefined): void {
    if (!this.idle.some((worker) => worker.alive)) this.release(this.start(extension));
  }

  /** One answer for each job. A file that crashes or hangs its worker costs only its own answer. */
  async run(jobs: readonly Job[], onAnswers?: (count: number) => void): Promise<Answer[]> {
    const answers = new Array<Answer>(jobs.length);
    let next = 0;
    const work = async () => {
      while (next < jobs.length) {
        let start = next;
        const end = (next = Math.min(jobs.length, next + jobsPerMessage));
        while (start < end) {
          const worker = this.acquire();
          const received = await this.parse(worker, jobs.slice(start, end));
          this.release(worker);
          for (const answer of received) answers[start++] = answer;
          onAnswers?.(received.length);
        }
      }
    };
    const characters = jobs.reduce((sum, { text }) => sum + text.length, 0);
    const count = Math.min(
      1 + Math.floor(characters / charactersPerWorker),
      availableParallelism(),
      mostWorkers,
    );
    await Promise.all(Array.from({ length: count }, work));
    return answers;
  }

  /** The answers, in order. If the worker dies or hangs, the last one says so and later jobs get none. */
  private async parse(worker: Worker, jobs: readonly Job[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    const seconds = this.patienceSeconds;
    const reply = await worker.ask(jobs, {
      seconds,
      notesAreProgress: true,
      onNote: (answer) => answers.push(answer),
    });
    if (reply.kind === 'not-started')
      throw new UserError(
        `The worker ${this.script} did not start (${reply.how}): reinstall nx-impact. ${DEBUG_HINT}`,
      );
    if (reply.kind === 'answer' || answers.length === jobs.length) return answers;
    const fate =
      reply.kind === 'timeout'
        ? `took over ${seconds} s`
        : `crashed (${reply.kind === 'error' ? reply.message : reply.how})`;
    return [...answers, { failure: `the parser ${fate}`, fatal: true }];
  }

  private start(warmExtension?: string): Worker {
    return new Child(this.script, {
      args: warmExtension ? [warmExtension] : [],
      // A crash may leave a core dump in the current folder.
      cwd: tmpdir(),
      // Node reads extra certificates as it starts, which can take longer than the parse. A worker needs none.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      serialization: 'advanced',
    });
  }

  private acquire() {
    this.idle = this.idle.filter((worker) => worker.alive);
    return this.idle.pop() ?? this.start();
  }

  /** A long-lived parent, such as the Nx daemon, does not keep its workers. */
  private release(worker: Worker) {
    this.idle.push(worker);
    clearTimeout(this.retirement);
    this.retirement = setTimeout(() => this.idle.splice(0).forEach((idle) => idle.stop()), idleMs).unref();
  }
}
