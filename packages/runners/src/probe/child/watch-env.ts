import type { AssumedVariables } from '@nx-impact/core/model/test-target';
import { digestOfVariable } from '../../narrowing/environment';
import { ownCallers } from './callers';
import { recording } from './recording';

/** Nx, shells and package managers give these other values on the way to a task. */
const SET_ON_THE_WAY =
  /^(NX_(IMPACT|DAEMON|TASK_HASH|WORKSPACE_ROOT)\w*|npm_(?!lifecycle_event$).*|(NODE_)?PATH|(OLD)?PWD|(INIT|PROJECT)_CWD|FORCE_COLOR)$/i;
/** So do they with these, which count only where a config asks for one by name. */
const INCIDENTAL = /^((NX|npm|PNPM|TS_NODE|BERRY|COREPACK|LERNA)_.*|_|SHLVL|NODE|COLOR|EDITOR)$/i;

const real = process.env;
let given: NodeJS.ProcessEnv = {};
let listed = false;

/** Libraries read hundreds of variables that change from run to run, so only the user's own reads are recorded. */
function note(name: string | symbol, trap: (...args: never[]) => unknown) {
  if (typeof name === 'string' && ownCallers(trap, 3)[0]) recording.variables.add(name);
}

function get(_: unknown, name: string | symbol): unknown {
  note(name, get);
  return Reflect.get(real, name);
}

function has(_: unknown, name: string | symbol): boolean {
  note(name, has);
  return Reflect.has(real, name);
}

function ownKeys(): (string | symbol)[] {
  listed ||= Boolean(ownCallers(ownKeys, 3)[0]);
  return Reflect.ownKeys(real);
}

const watched = new Proxy<NodeJS.ProcessEnv>(real, {
  get,
  has,
  ownKeys,
  set: (_, name, value) => Reflect.set(real, name, value),
});

/** Replaces the whole environment, and records which variables the config reads. */
export function useEnv(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(real)) delete real[name];
  Object.assign(real, env);
  process.env = watched;
  given = env;
  listed = false;
}

/** The config or its runner may set a variable, so the task may see it as it was given or as it is now. */
export function assumedVariables(): AssumedVariables {
  const names = [...recording.variables].filter(
    (name) => !SET_ON_THE_WAY.test(name) && !(listed && INCIDENTAL.test(name)),
  );
  const now = process.env === watched ? real : process.env;
  const digestsOf = (name: string) => new Set([given, now].map((env) => digestOfVariable(name, env)));
  return Object.fromEntries(names.sort().map((name) => [name, [...digestsOf(name)]]));
}
