// Where one thread runs several files, a package loads for the first that imports it, and serves the others as it is.
import { isBuiltin } from 'node:module';
import { attempt } from '@nx-impact/core/model';
import { now, packageOf, type Event, type Observer } from '../../record';
import type { Realm } from './state';

/** Called as a package starts to load. Its result is called with the default export. */
type OnLoad = (name: string) => (exports: unknown) => void;

const USES = /^(read|probe|list|variable|copy)$/;

const watchedLoaders = new WeakSet<object>();
let onLoad: OnLoad | undefined;
/** When packages loaded during the present file. */
let loads: { readonly start: number; readonly end: number }[] = [];
/** What packages used as they loaded. */
const inherited = new Map<string, Event>();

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
    const start = now();
    return original(id).then((module: { default?: unknown }) => {
      loads.push({ start, end: now() });
      attempt(() => end?.(module.default));
      return module;
    });
  });
}

export function stopWatchingPackages(): void {
  onLoad = undefined;
  loads = [];
}

/** A file that ran alone would itself have read what a package reads as it loads, such as a `.env` file. */
export function inheritUses(observer: Observer): void {
  for (const { kind, value } of inherited.values()) observer.note(kind, value);
}

/** `events` are those of the file that has just ended. */
export function bequeathUses(events: readonly Event[]): void {
  for (const event of events) {
    const { kind, value, time } = event;
    const isOfLoad = loads.some(({ start, end }) => start <= time && time <= end);
    if (isOfLoad && USES.test(kind) && !packageOf(value)) inherited.set(`${kind} ${value}`, event);
  }
}
