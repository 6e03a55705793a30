// A function that is turned into a string may run elsewhere, as in a page or a worker, where no count shows it.
import { callerFiles } from '../../probe/child/callers';
import type { Compiled } from '../scripts';
import { isOwnPath, packageOf } from './callers';
import { currentLog } from './log';
import { dirname, fileURLToPath } from './originals';

/** The paths of those modules whose text was asked for. Unless it is told not to, it then forgets what was asked. */
type StringifiedAmong = (modules: readonly Compiled[], options?: { readonly forgets: boolean }) => string[];

/** Call this once for each realm. */
export function watchStringified(realm: typeof globalThis): StringifiedAmong {
  const texts = new Set<string>();
  const { prototype } = realm.Function;
  const original = prototype.toString;
  const apply = (_: unknown, self: unknown): string => {
    const text: string = Reflect.apply(original, self === standIn ? original : self, []);
    if (!text.endsWith('[native code] }') && !texts.has(text) && !isOnlyALook(text, apply)) texts.add(text);
    return text;
  };
  const standIn: unknown = new Proxy(original, { apply });
  Reflect.set(prototype, 'toString', standIn);

  return (modules, { forgets } = { forgets: true }) => {
    const asked = [...texts];
    if (forgets) texts.clear();
    return modules.filter(({ code }) => asked.some((text) => code.includes(text))).map(({ path }) => path);
  };
}

/**
 * Libraries look at the text of every class that they are handed, to tell what kind of thing it is. Playwright and
 * Vitest read the parameters of tests and fixtures, and `listen` tries its callback as a number.
 */
function isOnlyALook(text: string, callee: (...args: never[]) => unknown): boolean {
  const log = currentLog();
  if (!log) return false;
  const [caller = ''] = callerFiles(callee, 5).filter((file) => dirname(file) !== __dirname);
  if (caller === 'node:net' || /^(playwright|vitest|@vitest\/runner)$/.test(packageOf(caller))) return true;
  const path = caller.startsWith('file:') ? fileURLToPath(caller) : caller;
  return /^class\b/.test(text) && !isOwnPath(log.session.root, path);
}
