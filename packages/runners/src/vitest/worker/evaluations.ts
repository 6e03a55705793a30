// Every Vitest wraps a compiled module in a function, and has `vm` compile that. These calls return before any of the
// module's code runs, so a hook on them shows in no test's stack trace.
import { isAbsolute, resolve } from 'node:path';
import vm from 'node:vm';

export interface Evaluation {
  /** The name that V8 knows the script by. From Vitest 4 on it is the module's id, with any query. */
  readonly name: string;
  /** The file of a module that is not virtual. */
  readonly path: string | undefined;
  readonly code: string;
  /** The length of the wrapper before the code, and that of the whole script. */
  readonly offset: number;
  readonly length: number;
}

type Listener = (evaluation: Evaluation) => unknown;

const OPENING = `'use strict';async (`;
const CLOSING = '\n}}';

const listeners = new Set<Listener>();
let isHooked = false;

/** The result ends the watch. */
export function watchEvaluations(listener: Listener): () => void {
  if (!isHooked) hook();
  isHooked = true;
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function hook(): void {
  for (const name of ['runInThisContext', 'runInContext'] as const) {
    const apply = (target: () => unknown, self: unknown, args: unknown[]) => {
      tell(args);
      return Reflect.apply(target, self, args);
    };
    Reflect.set(vm, name, new Proxy(vm[name], { apply }));
  }
  const construct: ProxyHandler<typeof vm.Script>['construct'] = (target, args, subclass) => {
    tell(args);
    return Reflect.construct(target, args, subclass);
  };
  Reflect.set(vm, 'Script', new Proxy(vm.Script, { construct }));
}

function tell(args: readonly unknown[]): void {
  const [script] = args;
  if (typeof script !== 'string' || !script.startsWith(OPENING)) return;
  const { filename: name, columnOffset }: vm.ScriptOptions = Object(args.at(-1));
  if (!name || !columnOffset) return;
  const file = name.replace(/\?.*/, '');
  const evaluation = {
    name,
    path: isAbsolute(file) && !file.includes('\0') ? resolve(file) : undefined,
    code: script.slice(-columnOffset, -CLOSING.length),
    offset: -columnOffset,
    length: script.length,
  };
  for (const listener of listeners) listener(evaluation);
}
