// A picture of the state that test files share where one worker runs several.
import { createRequire } from 'node:module';
import { attempt } from '@nx-impact/core/model';
import { unobserved } from '../../record';

/** By the name of an owner, such as `process.env`, what each of its properties is. */
export type Scope = ReadonlyMap<string, ReadonlyMap<PropertyKey, unknown>>;

/** A property that is not there differs from one that is undefined. */
export const ABSENT = Symbol('absent');

const words = (text: string) => text.trim().split(/\s+/);
const NODE_MODULES = words(`
  child_process crypto dns events fs fs/promises http https module net os path perf_hooks readline stream timers
  timers/promises url util worker_threads`);
const BUILT_INS = words(`
  Array BigInt Boolean Buffer console Date Error Function Intl JSON Map Math Number Object Promise Reflect RegExp Set
  String Symbol URL`);
/** A DOM keeps these for all files. */
const DOM_CLASSES = words('Document Element EventTarget HTMLElement HTMLCanvasElement Node Storage');
/** Vitest sets these anew for each file. */
const OF_THE_RUNNER = /^(__vitest_|__VITEST_|VITEST_|__coverage__|Symbol\(vitest)/;
/** Node warns when these are read without a file to keep them in. */
const STORAGE = ['localStorage', 'sessionStorage'];

const load = createRequire(__filename);
const { cwd } = process;
let wasRead = false;

/** `realm` is left out where each file has its own. `more` are further objects to look into, by name. */
export function pictureOf(realm: object | undefined, more: ReadonlyMap<string, object>): Scope {
  return unobserved(() => {
    // Node adds further globals when some of its own are first read.
    if (realm && !wasRead) globalsOf(realm);
    wasRead ||= realm !== undefined;
    const owners: [string, unknown][] = [
      ['process', process],
      ['process.argv', process.argv],
      ...NODE_MODULES.map((name): [string, unknown] => [`node:${name}`, load(`node:${name}`)]),
      ...(realm ? ownersIn(realm) : []),
      ...more,
    ];
    const scope = new Map(owners.map(([name, owner]) => [name, propertiesOf(owner)]));
    scope.set(
      'process.env',
      new Map(Object.entries(process.env).filter(([name]) => !OF_THE_RUNNER.test(name))),
    );
    scope.set(
      'process.listeners',
      new Map(process.eventNames().map((name) => [name, process.listenerCount(name)])),
    );
    for (const name of ['stdout', 'stderr'] as const) scope.set(`process.${name}`, streamOf(process[name]));
    scope.get('process')?.delete('_eventsCount');
    scope.get('process')?.set('cwd()', attempt(cwd)).set('exitCode', process.exitCode);
    if (realm) scope.set('globalThis', globalsOf(realm)).set('document', documentOf(realm));
    return scope;
  });
}

function ownersIn(realm: object): [string, unknown][] {
  const matchers = Reflect.get(realm, Symbol.for('$$jest-matchers-object'))?.matchers;
  const hasDom = 'document' in realm;
  const names = hasDom ? [...BUILT_INS, ...DOM_CLASSES, 'navigator'] : BUILT_INS;
  return names
    .flatMap((name): [string, unknown][] => {
      const value = Reflect.get(realm, name);
      return [
        [name, value],
        [`${name}.prototype`, value?.prototype],
      ];
    })
    .concat([['expect', matchers]]);
}

/** No getter is called, since one may load a module or warn. */
function propertiesOf(owner: unknown): Map<PropertyKey, unknown> {
  const properties = new Map<PropertyKey, unknown>();
  if (Object(owner) !== owner) return properties;
  for (const key of Reflect.ownKeys(owner as object)) {
    const descriptor = Reflect.getOwnPropertyDescriptor(owner as object, key);
    properties.set(key, descriptor?.get ?? descriptor?.value);
  }
  return properties;
}

/** Node and the environments put most globals behind accessors, so here they are called. */
function globalsOf(realm: object): Map<PropertyKey, unknown> {
  const hasDom = 'document' in realm;
  const isLeftOut = (key: PropertyKey) =>
    OF_THE_RUNNER.test(String(key)) || (!hasDom && STORAGE.includes(String(key)));
  const keys = Reflect.ownKeys(realm).filter((key) => !isLeftOut(key));
  const valueOf = (key: PropertyKey) => {
    const value = attempt(() => Reflect.get(realm, key));
    const { get } = Reflect.getOwnPropertyDescriptor(realm, key) ?? {};
    // Some make a new object for each call.
    return get &&
      !Object.is(
        value,
        attempt(() => Reflect.get(realm, key)),
      )
      ? get
      : value;
  };
  return new Map(keys.map((key) => [key, valueOf(key)]));
}

function streamOf(stream: NodeJS.WriteStream): Map<PropertyKey, unknown> {
  return new Map((['write', 'isTTY', 'columns', 'rows'] as const).map((key) => [key, stream[key]]));
}

function documentOf(realm: object): Map<PropertyKey, unknown> {
  const { document, location } = realm as { document?: Record<string, unknown>; location?: object };
  if (!document) return new Map();
  const storage = STORAGE.map(
    (name) => [name, attempt(() => JSON.stringify(Reflect.get(realm, name)))] as const,
  );
  const markup = Reflect.get(Object(document['documentElement']), 'outerHTML');
  return new Map([
    ['documentElement', markup],
    ['cookie', document['cookie']],
    ['location', String(location)],
    ...storage,
  ]);
}

export interface Difference {
  readonly owner: string;
  /** Such as `process.env.CI`. */
  readonly name: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** An owner that the first picture lacks has not changed. */
export function differences(first: Scope, second: Scope): Difference[] {
  const found: Difference[] = [];
  for (const [owner, old] of first) {
    const fresh = second.get(owner) ?? old;
    const add = (key: PropertyKey, before: unknown, after: unknown) =>
      found.push({ owner, name: `${owner}.${String(key)}`, before, after });
    for (const [key, value] of old) {
      const after = fresh.has(key) ? fresh.get(key) : ABSENT;
      if (!Object.is(value, after)) add(key, value, after);
    }
    for (const [key, value] of fresh) if (!old.has(key)) add(key, ABSENT, value);
  }
  return found;
}
