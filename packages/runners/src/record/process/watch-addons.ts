// Native code reads files without `fs`, so a test that calls it cannot be followed. Many libraries load an addon that
// their tests never call, as `@nx/devkit` does.
import { createRequire } from 'node:module';
import { toNamespacedPath } from 'node:path';
import { callersOutsideNode, isRunners, packageOf } from './callers';
import { withLog, type Log } from './log';
import { perThread } from './per-thread';
import { withoutOwnFrames, wrap, type Call } from './wrap';

/** Every function has these. */
const OF_ANY_FUNCTION = new Set<PropertyKey>(['name', 'length', 'prototype', 'arguments', 'caller']);

/** The loaded addons whose every call is noted. */
const watched = perThread('watched addons', () => new Set<string>());
/** The addons that a test's sandbox is about to have the runner load. */
const awaited = perThread('awaited addons', () => new Set<string>());

export function watchAddons(): void {
  wrap(process, 'dlopen', (call, args) => {
    const path = String(args[1]);
    let isTests = awaited.has(path);
    withLog((log) => (isTests ||= isRequiredForTest(log)));
    const result = call(...args);
    if (!isTests) return result;
    // Its constants can be read without a call.
    withLog((log) => log.note('load', path));
    if (watchCalls(args[0].exports, () => noteUse(path))) watched.add(path);
    else noteUse(path);
    return result;
  });
}

/** Vitest has no addon of its own. In the pools that use `vm`, it loads those that the test's modules require. */
export function isRequiredForTest(log: Log): boolean {
  return packageOf(callersOutsideNode()[0] ?? '') === 'vitest' || !isRunners(log, 'requirer');
}

/** For an addon that a test asks for. Node loads it once, so it may be there from an earlier file or from the runner. */
export function noteAddon(log: Log, path: string): void {
  const asOpened = toNamespacedPath(path);
  if (!createRequire(__filename).cache[path]) awaited.add(asOpened);
  else if (!watched.has(asOpened)) log.note('addon', path);
}

function noteUse(path: string): void {
  withLog((log) => log.note('addon', path));
}

/** Returns false if some way into the addon cannot be watched, or if it has none and is loaded for an effect. */
function watchCalls(exports: unknown, onCall: () => void): boolean {
  let functions = 0;
  const seen = new Set<unknown>();
  const watchMembers = (owner: object): boolean =>
    Reflect.ownKeys(owner).every((key) => {
      const { get, value } = Reflect.getOwnPropertyDescriptor(owner, key) ?? {};
      if (get || seen.has(value)) return false;
      if (Object(value) !== value) return true;
      seen.add(value);
      if (typeof value !== 'function') return isPlain(value) && watchMembers(value);
      functions++;
      return Reflect.set(owner, key, standInFor(value, onCall));
    });
  return isPlain(exports) && watchMembers(exports) && functions > 0;
}

function isPlain(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function standInFor(original: Call, onCall: () => void): Call {
  const enter = <Result>(call: () => Result): Result => {
    onCall();
    try {
      return call();
    } catch (error) {
      throw withoutOwnFrames(error);
    }
  };
  const standIn: Call = new Proxy(original, {
    // A static method cannot be replaced. Other methods need an instance, which only a call can make.
    get(target, key) {
      if (!OF_ANY_FUNCTION.has(key) && Object.hasOwn(target, key)) onCall();
      return Reflect.get(target, key);
    },
    apply: (target, self, args) => enter(() => Reflect.apply(target, self, args)),
    construct: (target, args, newTarget) =>
      enter(() => Reflect.construct(target, args, newTarget === standIn ? target : newTarget)),
  });
  // Otherwise an instance would name another class than the one that made it.
  const { prototype } = original;
  if (prototype?.constructor === original) Reflect.set(prototype, 'constructor', standIn);
  return standIn;
}
