import { availableParallelism } from 'node:os';
import type { Answer, Job } from './protocol';
import { WorkerProcess } from './worker-process';

const jobsPerMessage = 32;
/** Starting a worker costs about as much as parsing this much text. */
const charactersPerWorker = 500_000;
const mostWorkers = 8;
const idleMs = 10_000;

/** Parses in child processes, because a crash of a native parser takes its whole process, threads and all. */
export class Pool {
  private idle: WorkerProcess[] = [];
  private retirement: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: string,
    private readonly patienceSeconds = 30,
  ) {}

  warmUp(extension: string | undefined): void {
    if (!this.idle.some((worker) => worker.alive)) this.release(new WorkerProcess(this.script, extension));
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
          const received = await worker.run(jobs.slice(start, end), this.patienceSeconds);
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

  private acquire() {
    this.idle = this.idle.filter((worker) => worker.alive);
    return this.idle.pop() ?? new WorkerProcess(this.script);
  }

  /** A long-lived parent, such as the Nx daemon, does not keep its workers. */
  private release(worker: WorkerProcess) {
    this.idle.push(worker);
    clearTimeout(this.retirement);
    this.retirement = setTimeout(() => this.idle.splice(0).forEach((idle) => idle.stop()), idleMs).unref();
  }
}
