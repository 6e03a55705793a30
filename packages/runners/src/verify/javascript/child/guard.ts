import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import threads from 'node:worker_threads';
import { settings } from './channel';
import { isInScratch, opensToWrite, PATHS_WRITTEN } from './writes';

/**
 * - `off`: the runner is starting.
 * - `scratch`: tests run or modules load, and may write within the scratch copy.
 * - `strict`: a function runs on our input, and may write nothing.
 */
export type Level = 'off' | 'scratch' | 'strict';

export const guard = {
  level: 'off' as Level,
  /** Hears of each attempt, which the code may catch and hide. */
  onStop: (_attempt: string): void => void _attempt,
};

/** Jest compiles on demand, in the thread of the tests. A compiler writes caches, and may start a helper. */
const COMPILING = /[\\/](@jest[\\/]transform|jest-haste-map|jest-resolve)[\\/]/;
const TOOL_ADDONS =
  /[\\/]node_modules[\\/](@(swc|rollup|rolldown|unrs|nx|oxc[\w-]*)|lightningcss[\w-]*|fsevents)[\\/]/;

/** What a call with these arguments would do, or undefined if it is harmless. */
type Intent = (args: readonly unknown[]) => string | undefined;

/** Replaces each of Node's ways to reach outside the process, before any other code can keep a reference to one. */
export function installGuard(): void {
  for (const [name, positions] of Object.entries(PATHS_WRITTEN)) {
    const intent: Intent = (args) => {
      const isWrite = name !== 'open' || opensToWrite(args[1]);
      const isAllowed = (at: number) =>
        guard.level === 'scratch' && isInScratch(args[at], [settings.root, settings.temp]);
      return isWrite && !positions.every(isAllowed) ? 'write a file' : undefined;
    };
    intercept(fs, [name, `${name}Sync`], intent);
    intercept(fs.promises, [name], intent);
  }
  const byDescriptor = ['write', 'writev', 'ftruncate', 'fchmod', 'fchown', 'futimes'].flatMap((name) => [
    name,
    `${name}Sync`,
  ]);
  intercept(fs, byDescriptor, ([descriptor]) =>
    guard.level === 'strict' && Number(descriptor) > 2 ? 'write a file' : undefined,
  );

  const starts = () => 'start a process';
  intercept(childProcess.ChildProcess.prototype, ['spawn'], starts);
  intercept(childProcess, ['spawnSync', 'execSync', 'execFileSync'], starts);
  intercept(threads, ['Worker'], () => 'start a thread');
  intercept(process, ['kill', '_kill', 'exit', 'abort', 'execve'], () => 'end a process');

  const connects = () => 'use the network';
  intercept(net.Socket.prototype, ['connect'], connects);
  intercept(net.Server.prototype, ['listen'], connects);
  intercept(dgram.Socket.prototype, ['bind', 'connect', 'send'], connects);
  intercept(globalThis, ['fetch'], connects);
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype])
    intercept(
      owner,
      Object.getOwnPropertyNames(owner).filter((name) => /^(lookup|resolve|reverse)/.test(name)),
      connects,
    );

  guardAddons();
  syncBuiltinESMExports();
}

/** What native code does cannot be seen, so an addon may be loaded and never called. */
function guardAddons(): void {
  const native: Intent = () => 'run native code';
  const membersOf = (owner: object) =>
    Object.getOwnPropertyNames(owner).filter((name) => name !== 'constructor');
  const { dlopen } = process;
  process.dlopen = function (this: unknown, module, file, ...rest) {
    dlopen.call(this, module, file, ...rest);
    if (TOOL_ADDONS.test(file)) return;
    const original = Object(Reflect.get(module, 'exports'));
    // An addon's own properties are often read-only, so a copy takes its place.
    const holder = { exports: original };
    intercept(holder, ['exports'], native);
    const members = Object.fromEntries(
      membersOf(original).map((name) => [name, Reflect.get(original, name)]),
    );
    intercept(members, Object.keys(members), native);
    Reflect.set(module, 'exports', typeof original === 'function' ? holder.exports : members);
  };

  // Node has it from version 22 on.
  const sqlite: object | undefined = process.getBuiltinModule('node:sqlite');
  if (sqlite)
    intercept(sqlite, ['DatabaseSync', 'backup'], ([path]) =>
      path === ':memory:' ? undefined : 'write a file',
    );
}

function intercept(owner: object, names: readonly string[], intent: Intent): void {
  for (const name of names) {
    const original: unknown = Object.getOwnPropertyDescriptor(owner, name)?.value;
    if (typeof original !== 'function') continue;
    const check = (args: unknown[]) => guard.level !== 'off' && stopIf(intent(args));
    // A proxy keeps the properties of the function, such as the one that `promisify` looks for.
    const guarded = new Proxy(original, {
      apply: (target, receiver, args) => (check(args), Reflect.apply(target, receiver, args)),
      construct: (target, args, derived) => (check(args), Reflect.construct(target, args, derived)),
    });
    Reflect.set(owner, name, guarded);
  }
}

function stopIf(attempt: string | undefined): void {
  if (attempt === undefined || (settings.runner === 'jest' && isCompiling())) return;
  guard.onStop(attempt);
  throw new Error(`nx-impact verify stopped an attempt to ${attempt}.`);
}

function isCompiling(): boolean {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = Infinity;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = limit;
  return COMPILING.test(stack);
}
