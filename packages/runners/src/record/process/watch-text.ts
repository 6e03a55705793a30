// A function that is turned into a string may run elsewhere, as in a page or a worker, where no count shows it.
import { callerFiles } from '../../probe/child/callers';
import type { Compiled } from '../scripts';
import { isOwnPath } from './callers';
import { currentLog } from './log';
import { fileURLToPath } from './originals';

/** The result gives the paths of those modules whose text was asked for. Call it once for each realm. */
export function watchStringified(realm: typeof globalThis): (modules: readonly Compiled[]) => string[] {
  const texts = new Set<string>();
  const { prototype } = realm.Function;
  const original = prototype.toString;
  const apply = (_: unknown, self: unknown): string => {
    const text: string = Reflect.apply(original, self === standIn ? original : self, []);
    if (!text.endsWith('[native code] }') && !texts.has(text) && !isLookAtClass(text, apply)) texts.add(text);
    return text;
  };
  const standIn: unknown = new Proxy(original, { apply });
  Reflect.set(prototype, 'toString', standIn);

  return (modules) => {
    const asked = [...texts];
    texts.clear();
    return modules.filter(({ code }) => asked.some((text) => code.includes(text))).map(({ path }) => path);
  };
}

/** Libraries look at the text of every class that they are handed, to tell what kind of thing it is. */
function isLookAtClass(text: string, callee: (...args: never[]) => unknown): boolean {
  const log = currentLog();
  if (!log || !/^class\b/.test(text)) return false;
  const [caller = ''] = callerFiles(callee, 3);
  return !isOwnPath(log.session.root, caller.startsWith('file:') ? fileURLToPath(caller) : caller);
}
