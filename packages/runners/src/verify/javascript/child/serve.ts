import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '@nx-impact/core/model';
import type { Run } from '@nx-impact/core/verify';
import type { CallRequest } from '../../verifier';
import { callOnce } from './call';
import { receive, report, settings } from './channel';
import { guard } from './guard';
import { locate, type Located } from './locate';
import { pinSurroundings, type Pins } from './pins';
import type { Recorder } from './recorder';

/** What the serving test hands over from inside the runner. */
export interface Runtime {
  readonly global: typeof globalThis;
  load(file: string): unknown;
  reset(): unknown;
}

/** After so many calls that ran into a limit, the rest of a request is not worth its time. */
const MAX_LIMITS = 3;

/** Answers requests to call functions, until the parent ends the process. */
export async function serveCalls(runtime: Runtime, recorder: Recorder): Promise<never> {
  // The runner would fail the test for an error in work that a function left behind.
  for (const event of ['uncaughtException', 'unhandledRejection'])
    process.removeAllListeners(event).on(event, () => {});
  const pins = pinSurroundings(runtime.global);
  report({ kind: 'ready' });
  for (;;) {
    await answer(receive<CallRequest>(), runtime, recorder, pins);
    report({ kind: 'done' });
  }
}

async function answer(
  { callee, calls }: CallRequest,
  runtime: Runtime,
  recorder: Recorder,
  pins: Pins,
): Promise<void> {
  const hits = new Set<number>();
  let stopped: string | undefined;
  recorder.watching = { id: callee.id, hits };
  guard.onStop = (attempt) => void (stopped ??= attempt);
  guard.level = 'scratch';
  let located: Located;
  try {
    pins.seed(String(calls.fresh));
    if (calls.fresh) await runtime.reset();
    located = await locate(callee, async (file) => Object(await runtime.load(file)), recorder);
  } catch (error) {
    const run: Run = stopped
      ? { obstacle: 'stopped', detail: `${stopped} as its module loaded` }
      : { obstacle: 'broken', detail: firstLineOf(error) };
    return report({ kind: 'run', run });
  }
  report({ kind: 'loaded' });

  guard.level = 'strict';
  stopped = undefined;
  let limits = 0;
  const onStart = () => (hits.clear(), void pins.takePrinted());
  for (const input of calls.inputs) {
    for (let repeat = 0; repeat < calls.repeats; repeat++) {
      pins.seed(`${repeat} ${JSON.stringify(input)}`);
      const run = await callOnce({
        callee,
        located,
        realm: runtime.global,
        input,
        milliseconds: calls.milliseconds,
        hidden: calls.hidden,
        onStart,
      });
      if (stopped) return report({ kind: 'run', run: { obstacle: 'stopped', detail: stopped } });
      const printed = {
        label: 'what they print',
        before: null,
        after: { kind: 'array', items: pins.takePrinted() },
        isOutcome: false,
      } as const;
      report({
        kind: 'run',
        run: 'ending' in run ? { ...run, watched: [...run.watched, printed], hits: [...hits] } : run,
      });
      if ('obstacle' in run && run.obstacle === 'limit' && ++limits >= MAX_LIMITS) return;
    }
  }
}

export function firstLineOf(error: unknown): string {
  const lines = stripVTControlCharacters(messageOf(error)).split('\n');
  const first =
    lines.map((line) => line.trim()).find((line) => /\w/.test(line) && !line.startsWith('●')) ?? '';
  return first.replaceAll(settings.root, '.').slice(0, 200);
}
