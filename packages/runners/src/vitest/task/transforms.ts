// What the recorder has to know of the way in which Vite's plugins compile a module.
import { unobserved, wrap, type Session } from '../../record';
import type { VitePlugin } from '../api';
import { providerOf } from '../coverage/provider';
import { noteUnmapped } from '../worker/notes';
import { serverOf, type Project, type Vitest } from './running';

type Transform = (this: unknown, code: string, id: string, ...rest: unknown[]) => unknown;

/** Those of Vite, Vitest and Nx give a map whenever they move code, and compile a script from its own text. */
const BUILT_IN = /^(vite:|vitest(:|$)|builtin:|nx-)/;
const SCRIPT = /\.([cm]?[jt]sx?|json)$/;

/** A module from Vitest's cache would hide what a plugin read for it, a missing map, and the text that Istanbul got. */
export function mustBeSeenCompiling(id: string, project: Project, vitest: Vitest): boolean {
  const plugins = serverOf(project)?.config.plugins ?? [];
  const hasOthers = plugins.some(({ name, load, transform }) => (load ?? transform) && !BUILT_IN.test(name));
  const provider = providerOf(vitest);
  return hasOthers || !SCRIPT.test(id) || (provider?.kind === 'istanbul' && provider.includes(id));
}

/**
 * Where a plugin changes code and gives no map, Vite still makes one, and it points to the wrong functions. The workers
 * are told of each such module, all of which then counts as having run.
 */
export function watchForMissingMaps(plugins: readonly VitePlugin[], session: Session): void {
  for (const plugin of plugins.filter(({ name, transform }) => transform && !BUILT_IN.test(name))) {
    const [owner, key] = handlerOf(plugin, 'transform');
    const original: Transform = Reflect.get(owner, key);
    const watched: Transform = function (code, id, ...rest) {
      const check = (result: unknown) => {
        if (isUnmapped(result, code)) noteUnmapped(session, id.replace(/\?.*/, ''));
        return result;
      };
      const result = original.call(this, code, id, ...rest);
      return result instanceof Promise ? result.then(check) : check(result);
    };
    Reflect.set(owner, key, watched);
  }
}

/**
 * Vite's resolver probes thousands of paths, and it would take a stack trace to tell each from a probe of the user's.
 * It calls no other plugin before it yields, so until then nothing needs watching.
 */
export function passOverResolver(plugins: readonly VitePlugin[]): void {
  for (const plugin of plugins.filter(({ name }) => name === 'vite:resolve')) {
    const [owner, key] = handlerOf(plugin, 'resolveId');
    wrap(owner, key, (call, args) => unobserved(() => call(...args)));
  }
}

/** A hook is a function, or an object with a `handler`. */
function handlerOf(plugin: VitePlugin, hook: 'resolveId' | 'transform'): [owner: object, key: string] {
  return typeof plugin[hook] === 'function' ? [plugin, hook] : [Object(plugin[hook]), 'handler'];
}

function isUnmapped(result: unknown, given: string): boolean {
  const { code, map } = typeof result === 'string' ? { code: result, map: undefined } : Object(result);
  // Text that is added at the end moves nothing.
  return typeof code === 'string' && !map && !code.startsWith(given);
}
