import { ownCallers } from './callers';
import { recording } from './recording';

const real = process.env;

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

const watched = new Proxy<NodeJS.ProcessEnv>(real, {
  get,
  has,
  set: (_, name, value) => Reflect.set(real, name, value),
});

/** Replaces the whole environment, and records which variables the config reads. */
export function useEnv(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(real)) delete real[name];
  Object.assign(real, env);
  process.env = watched;
}
