import type { AssumedVariables } from '@nx-impact/core/model';
import { digestOfVariable } from '../../narrowing/environment';
import { INCIDENTAL, isPassing, SET_ON_THE_WAY } from '../passing-variables';
import { ANY_VARIABLE } from '../protocol';
import { callerFiles, isOwnCode, packageOfCaller } from './callers';
import { recording } from './recording';

/** The runners and their tools read these for their own logs, colours and caches. */
const FOR_TOOLS =
  /^((VITEST|JEST|ESBUILD|NAPI_RS|NODE|TSC?|TSX|JITI|CHOKIDAR|RUST|SWC|ROLLDOWN|ROLLUP|BABEL_(TYPES_)?8|TINYGLOBBY|__MINIMATCH|(DISABLE_)?V8|XDG|LC|TERM|WT|VSCODE|DEBUG)(_.*)?|TEST|CI|(NO_)?COLOR(S|TERM)?|OSTYPE|HOME|TMPDIR|LANG)$/i;
/** These read or list many variables for their own purposes, and a config does not get its values from them. */
const TOOLS =
  /^((rolldown-)?vite(-node|st)?|@vitest\/.*|playwright(-core)?|@playwright\/test|jest(-.*)?|@jest\/.*|nx|@nx\/.*|typescript|ts-node|esbuild|yargs(-parser)?|debug|obug|supports-color|chalk|picocolors|tinyrainbow|ci-info|std-env|graceful-fs|lru-cache)$/;

const real = process.env;
let given: NodeJS.ProcessEnv = {};
let listed = false;
/** The value that a library first saw of each variable. A library stays loaded, and so keeps them for later configs. */
const seenByLibraries = new Map<string, string | undefined>();

/** Whether a library that is on the stack reads variables for the config's sake. */
function isForConfig(trap: (...args: never[]) => unknown, caller: string): boolean {
  const name = packageOfCaller(caller);
  if (name === undefined) return false;
  if (!TOOLS.test(name)) return true;
  // Vite's `loadEnv` is the one way in which a config gets variables from a tool.
  return name.endsWith('vite') && isOwnCode(callerFiles(trap, 3).find((file) => file !== caller) ?? '');
}

function note(name: string | symbol, trap: (...args: never[]) => unknown) {
  if (typeof name !== 'string') return;
  const [caller = ''] = callerFiles(trap, 3);
  if (isOwnCode(caller)) recording.variables.add(name);
  else if (isSetting(name) && !seenByLibraries.has(name) && isForConfig(trap, caller))
    seenByLibraries.set(name, given[name]);
}

function isSetting(name: string): boolean {
  return !isPassing(name) && !FOR_TOOLS.test(name);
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
  const [caller = ''] = callerFiles(ownKeys, 3);
  listed ||= isOwnCode(caller);
  if (isForConfig(ownKeys, caller)) seenByLibraries.set(ANY_VARIABLE, undefined);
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
  // A preset may read a variable on the config's behalf.
  const ofLibraries = [...seenByLibraries.keys()].filter((name) => name !== ANY_VARIABLE);
  const names = [...recording.variables, ...ofLibraries].filter(
    (name) => !SET_ON_THE_WAY.test(name) && !(listed && INCIDENTAL.test(name)),
  );
  const now = process.env === watched ? real : process.env;
  const digestsOf = (name: string) => new Set([given, now].map((env) => digestOfVariable(name, env)));
  return Object.fromEntries(names.sort().map((name) => [name, [...digestsOf(name)]]));
}

/**
 * Ends one config's turn, and adds the variables that only date its answer to the recording. It is tainted if a library
 * may still hold a value from an earlier config's environment.
 */
export function recordLibraryVariables(): { tainted: boolean } {
  if (listed) recording.variables.add(ANY_VARIABLE);
  for (const name of seenByLibraries.keys()) recording.variables.add(name);
  return { tainted: [...seenByLibraries].some(([name, value]) => value !== given[name]) };
}
