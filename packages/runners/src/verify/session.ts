import type { Callee, Calls, Run } from '@nx-impact/core/verify';
import type { Bench, CallRequest, Harness, Scratch, Verifier } from './verifier';

const LOADING_MILLISECONDS = 120_000;
/** The harness ends a slow call by itself. This much longer, and the call has taken the harness with it. */
const GRACE_MILLISECONDS = 4000;

/** Calls the functions of one revision, in a harness that is started again if a call takes it down. */
export class Session {
  private harness: Harness | string | undefined;

  constructor(
    private readonly verifier: Verifier,
    private readonly bench: Bench | undefined,
    private readonly scratch: Scratch,
  ) {}

  /** The revision has to be in place. */
  async call(callee: Callee, calls: Calls): Promise<Run[]> {
    if (calls.inputs.length === 0) return [];
    if (calls.fresh && this.verifier.restartsToReload) await this.close();
    const harness = (this.harness ??= await this.verifier.startCalls(callee.file, this.bench, this.scratch));
    if (typeof harness === 'string') return [{ obstacle: 'broken', detail: harness }];

    harness.send({ callee, calls } satisfies CallRequest);
    const runs: Run[] = [];
    let isLoaded = false;
    for (;;) {
      const report = await harness.next(
        isLoaded ? calls.milliseconds + GRACE_MILLISECONDS : LOADING_MILLISECONDS,
      );
      if (report?.kind === 'done') return runs;
      if (report?.kind === 'loaded') isLoaded = true;
      if (report?.kind === 'run') runs.push(report.run);
      if (report) continue;
      await this.close();
      const last: Run = isLoaded
        ? { obstacle: 'limit', detail: 'ran out of time or memory' }
        : { obstacle: 'broken', detail: 'loading it hangs, or ends the process' };
      return [...runs, last];
    }
  }

  async close(): Promise<void> {
    if (typeof this.harness === 'object') await this.harness.stop();
    this.harness = undefined;
  }
}

/** Waits until a harness can take requests. Otherwise it resolves to the reason why it cannot. */
export async function whenReady(harness: Harness, name: string): Promise<Harness | string> {
  let report = await harness.next(LOADING_MILLISECONDS);
  // A setup file may call an instrumented function, or try something that is stopped.
  while (report && 'test' in report) report = await harness.next(LOADING_MILLISECONDS);
  if (report?.kind === 'ready') return harness;
  await harness.stop();
  return `${name} did not start${report?.kind === 'failed' ? ` (${report.message})` : ''}`;
}
