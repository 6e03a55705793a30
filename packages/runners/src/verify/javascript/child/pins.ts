import { createHash } from 'node:crypto';
import type { Value } from '@nx-impact/core/verify';
import { settings } from './channel';
import { encode } from './encode';

export interface Pins {
  /** Starts the random numbers anew. The same text gives the same numbers. */
  seed(text: string): void;
  /** What was printed since the last call. */
  takePrinted(): Value[];
}

/** Fixes what would differ between two processes that run the same code: the time, random numbers and the process id. */
export function pinSurroundings(realm: typeof globalThis): Pins {
  const RealDate = realm.Date;
  realm.Date = new Proxy(RealDate, {
    construct: (target, args, derived) =>
      Reflect.construct(target, args.length > 0 ? args : [settings.now], derived),
    apply: () => new RealDate(settings.now).toString(),
    get: (target, key) => (key === 'now' ? () => settings.now : Reflect.get(target, key)),
  });
  Reflect.set(RealDate.prototype, 'constructor', realm.Date);
  Reflect.defineProperty(realm.performance ?? {}, 'now', {
    value: () => 1000,
    configurable: true,
    writable: true,
  });
  Reflect.defineProperty(realm.process, 'pid', { value: 4242 });
  // A stack holds line numbers, which any edit moves.
  realm.Error.stackTraceLimit = 0;

  let state: string | Buffer = '';
  realm.Math.random = () => {
    const next = createHash('sha1').update(state).digest();
    state = next;
    return next.readUIntBE(0, 6) / 2 ** 48;
  };

  const printed: Value[] = [];
  const print =
    (stream: string) =>
    (...args: unknown[]) =>
      printed.push(encode([stream, ...args], 'state')) > 0;
  for (const method of ['log', 'info', 'warn', 'error', 'debug', 'table'] as const)
    realm.console[method] = print(method);
  for (const stream of ['stdout', 'stderr'] as const) realm.process[stream].write = print(stream);
  return { seed: (text) => void (state = text), takePrinted: () => printed.splice(0) };
}
