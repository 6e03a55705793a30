// Node keeps a required JSON file for all the test files of a thread. It has no code, so it reaches a later one only
// through another `require`, which is seen here, or through a module that Node has kept as well.
import Module from 'node:module';
import { callersOutsideNode, packageOf, perThread, withLog, wrap } from '../../record';

/** By JSON file of the workspace, the modules that have taken its value. Undefined stands for Node's own loader. */
const takersOf = new Map<string, Set<string | undefined>>();

export function watchRequiredJson(): void {
  perThread('json', () =>
    wrap(Reflect.get(Module, '_extensions'), '.json', (call, args) => {
      call(...args);
      const [module, path] = args;
      if (!packageOf(path)) watchExports(module, path);
    }),
  );
}

/** Node reads this property for each `require`, cached or not. */
function watchExports(module: Module, path: string): void {
  const takers = takersOf.get(path) ?? new Set();
  takersOf.set(path, takers);
  let value: unknown = module.exports;
  const get = () => {
    takers.add(callersOutsideNode()[0]);
    withLog((log) => log.note('load', path));
    return value;
  };
  const set = (other: unknown) => void (value = other);
  Object.defineProperty(module, 'exports', { get, set, enumerable: true, configurable: true });
}

/** The JSON files, and for each whether a module that outlasts a test file has taken it. */
export function requiredJson(isRenewed: (path: string) => boolean): Map<string, boolean> {
  const isKept = (taker: string | undefined) => taker === undefined || !isRenewed(taker);
  return new Map(Array.from(takersOf, ([path, takers]) => [path, [...takers].some(isKept)]));
}
