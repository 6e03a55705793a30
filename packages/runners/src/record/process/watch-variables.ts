import { types } from 'node:util';
import v8 from 'node:v8';
import threads from 'node:worker_threads';
import { callerOf } from './callers';
import { currentLog, withLog, type Log } from './log';
import { perThread } from './per-thread';
import { wrap, type Call } from './wrap';

/** A runner may read a variable in a hot loop. After so many stack traces it simply counts. */
const MAX_LOOKS = 200;
const MAX_DEPTH = 4;

/** The object that each stand-in for `process.env` watches. */
const watched = perThread('variables', () => new WeakMap<object, NodeJS.ProcessEnv>());

/** Notes the variables that are read through a `process`, which may be the copy that a sandbox has. */
export function watchVariables(owner: { env: NodeJS.ProcessEnv }): void {
  if (watched.has(owner.env)) return;
  const looks = new Map<string, number>();
  const isTests = (log: Log, name: string) => {
    looks.set(name, (looks.get(name) ?? 0) + 1);
    return (looks.get(name) ?? 0) > MAX_LOOKS || callerOf(log) === 'test';
  };
  const read = (name: string | symbol) => {
    const log = currentLog();
    if (typeof name !== 'string' || !log || log.repeats('variable', name) || log.has('assign', name)) return;
    if (name in Object.prototype || name === copying[0]) return;
    withLog(() => isTests(log, name) && log.note('variable', name));
  };
  const assign = (name: string | symbol) => typeof name === 'string' && currentLog()?.note('assign', name);
  /** The names that a copy in progress has yet to take. It reads them in order, and uses none of them. */
  let copying: (string | symbol)[] = [];

  const standIn = new Proxy(owner.env, {
    get(env, name) {
      read(name);
      copying = name === copying[0] ? copying.slice(1) : [];
      return Reflect.get(env, name);
    },
    has: (env, name) => (read(name), Reflect.has(env, name)),
    getOwnPropertyDescriptor(env, name) {
      if (!copying.includes(name)) read(name);
      return Reflect.getOwnPropertyDescriptor(env, name);
    },
    set(env, name, value, receiver) {
      if (receiver !== standIn) return Reflect.set(env, name, value, receiver);
      assign(name);
      return Reflect.set(env, name, value);
    },
    deleteProperty: (env, name) => (assign(name), Reflect.deleteProperty(env, name)),
    ownKeys(env) {
      withLog((log) => !log.repeats('copy', '') && callerOf(log) === 'test' && log.note('copy'));
      copying = Reflect.ownKeys(env);
      return copying;
    },
  });
  watched.set(standIn, owner.env);
  owner.env = standIn;
}

/** A proxy cannot be cloned, while `process.env` can. */
export function keepVariablesCloneable(): void {
  wrap(v8, 'serialize', cloneWith);
  wrap(threads.MessagePort.prototype, 'postMessage', cloneWith);
  wrap(threads.Worker.prototype, 'postMessage', cloneWith);
  wrap(globalThis, 'structuredClone', cloneWith);
}

export function cloneWith(call: Call, [value, ...rest]: unknown[]): unknown {
  try {
    return call(value, ...rest);
  } catch (error) {
    const plain = withoutStandIns(value);
    if (plain === value) throw error;
    return call(plain, ...rest);
  }
}

/** The value itself if it holds no stand-in, or else a copy that holds the variables in its place. */
export function withoutStandIns(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const env = watched.get(value);
  if (env) {
    currentLog()?.note('copy');
    return env;
  }
  if (depth === MAX_DEPTH || types.isProxy(value) || ArrayBuffer.isView(value)) return value;
  const changes = Object.entries(Object.getOwnPropertyDescriptors(value)).flatMap(
    ([key, { value: item }]) => {
      const plain = withoutStandIns(item, depth + 1);
      return Object.is(plain, item) ? [] : [[key, plain]];
    },
  );
  if (changes.length === 0) return value;
  return Object.assign(Array.isArray(value) ? [] : {}, value, Object.fromEntries(changes));
}
