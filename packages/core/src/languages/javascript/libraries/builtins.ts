import { type Abilities, HARMLESS } from './abilities';

const REACHES_FILES = /^(fs|child_process|worker_threads|cluster|sqlite|wasi|repl|test)(\/|$)/;
const CONNECTS = /^(net|tls|https?|http2|dgram)$/;
/** These take objects, and call their methods or pass them on to code that does. */
const CALLS_METHODS = /^(stream|events|readline|util|vm|zlib|domain|async_hooks|diagnostics_channel)(\/|$)/;

/** What one of Node's own modules can do. `user` is the code that loads it. */
export function abilitiesOfBuiltin(specifier: string, user: string): Abilities {
  const name = specifier.replace(/^node:/, '');
  if (REACHES_FILES.test(name)) return { ...HARMLESS, files: 'seeks', evidence: `${user} loads ${name}` };
  if (CONNECTS.test(name)) return { ...HARMLESS, connects: true, names: ['*'] };
  return CALLS_METHODS.test(name) ? { ...HARMLESS, names: ['*'] } : HARMLESS;
}
