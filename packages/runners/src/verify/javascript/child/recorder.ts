import type { Input } from '@nx-impact/core/verify';
import { report } from './channel';
import { encode } from './encode';

/** So many calls of a function by one test file are looked at, and so many different ones are kept. */
const MAX_CALLS = 500;
const MAX_CAPTURES = 60;
const MAX_CAPTURE_BYTES = 100_000;

/** What instrumented code reports to. */
export class Recorder {
  /** By file, how to read each name at its top. */
  readonly exposed = new Map<string, Readonly<Record<string, () => unknown>>>();
  /** The function whose probes are wanted, and those that have run. While there is none, tests are running. */
  watching: { readonly id: string; readonly hits: Set<number> } | undefined;
  /** The test file that last called an instrumented function. */
  test = '';
  private readonly seen = new Map<string, { calls: number; readonly inputs: Set<string> }>();

  expose(file: string, names: Readonly<Record<string, () => unknown>>): void {
    this.exposed.set(file, names);
  }

  hit(id: string, probe: number): void {
    if (this.watching?.id === id) this.watching.hits.add(probe);
  }

  wrap(id: string, realm: object, receiver: unknown, code: (...args: unknown[]) => unknown): unknown {
    return new Proxy(code, {
      apply: (target, _, args) => (this.capture(id, realm, receiver, args), target(...args)),
    });
  }

  capture(id: string, realm: object, receiver: unknown, args: ArrayLike<unknown>): void {
    if (this.watching) return;
    const test = (this.test = currentTest(realm));
    const key = `${test}\0${id}`;
    const seen = this.seen.get(key) ?? { calls: 0, inputs: new Set() };
    this.seen.set(key, seen);
    if (++seen.calls > MAX_CALLS || seen.inputs.size >= MAX_CAPTURES) return;
    const input = inputOf(receiver, args);
    const text = JSON.stringify(input) ?? '';
    if (seen.inputs.has(text)) return;
    seen.inputs.add(text);
    report({ kind: 'capture', id, test, input: text.length <= MAX_CAPTURE_BYTES ? input : undefined });
  }
}

function inputOf(receiver: unknown, args: ArrayLike<unknown>): Input | undefined {
  try {
    const own = receiver === undefined ? {} : { receiver };
    return encode({ ...own, args: Array.from(args) }, 'capture');
  } catch {
    // The test must go on as it would without us.
    return undefined;
  }
}

/** Both runners keep the path of the running file on the global object. */
export function currentTest(realm: object): string {
  const jest = Reflect.get(realm, Symbol.for('$$jest-matchers-object'))?.state?.testPath;
  return String(Reflect.get(realm, '__vitest_worker__')?.filepath ?? jest ?? '');
}
