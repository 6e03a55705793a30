// Where one thread runs several files, a package loads for the first that imports it, and serves the others as it is.
import { isBuiltin } from 'node:module';
import { types } from 'node:util';
import { attempt } from '@nx-impact/core/model';
import { packageOf } from '../../record';
import type { Realm } from './state';

/** Called as a package starts to load. Its result is called with its exports. */
type OnLoad = (name: string) => (exports: object) => void;

/** These bound the cost of a picture. A package that exports more, or larger objects, is a table of data. */
const MAX_SETTINGS = 50;
const MAX_KEYS = 200;

const watchedLoaders = new WeakSet<object>();
let onLoad: OnLoad | undefined;

/** The listener replaces any earlier one. */
export function watchPackages({ __vitest_mocker__: mocker }: Realm, listener: OnLoad): void {
  onLoad = listener;
  const loader = mocker?.executor ?? mocker?.moduleRunner?.evaluator;
  if (!loader || watchedLoaders.has(loader)) return;
  watchedLoaders.add(loader);
  const imported = new Set<string>();
  const method = mocker?.executor ? 'importExternalModule' : 'runExternalModule';
  const original = Reflect.get(loader, method).bind(loader);
  Reflect.set(loader, method, (id: string) => {
    const name = packageOf(id);
    if (isBuiltin(id) || !name || imported.has(id)) return original(id);
    imported.add(id);
    const end = attempt(() => onLoad?.(name));
    return original(id).then((module: object) => {
      attempt(() => end?.(module));
      return module;
    });
  });
}

export function stopWatchingPackages(): void {
  onLoad = undefined;
}

/**
 * By their names, the objects in which a package may keep what a file sets: its default export, and the plain objects
 * that it or another export holds, such as `axios.defaults`. Other kinds of object mostly hold caches.
 */
export function settingsAmong(name: string, exports: object): Map<string, object> {
  const main: unknown = Reflect.get(exports, 'default');
  const found = new Map<object, string>(Object(main) === main ? [[main as object, name]] : []);
  const add = (value: unknown, path: string) => {
    if (found.size < MAX_SETTINGS && isSettings(value) && !found.has(value)) found.set(value, path);
  };
  for (const key of Object.keys(exports))
    add(
      attempt(() => Reflect.get(exports, key)),
      `${name}.${key}`,
    );
  for (const [owner, path] of found) {
    const properties = Object.entries(Object.getOwnPropertyDescriptors(owner));
    for (const [key, { value, enumerable }] of properties) if (enumerable) add(value, `${path}.${key}`);
  }
  return new Map(Array.from(found, ([value, path]) => [path, value]));
}

function isSettings(value: unknown): value is object {
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return (prototype === Object.prototype || prototype === null) && Object.keys(value).length <= MAX_KEYS;
}
