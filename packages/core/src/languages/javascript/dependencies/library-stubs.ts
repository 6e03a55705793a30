import { posix } from 'node:path';
import { memoise } from '../../../model/memoise';
import type { Alias, Destination } from '../../../model/resolution';
import type { Snapshot } from '../../../model/snapshot';
import type { Suite } from '../../../model/test-target';
import type { Request } from '../facts/model';
import { modelledAbilities } from '../libraries/modelled';
import { type LibraryRequests, openLibraryRequests } from '../libraries/requests';
import { diskOf } from '../resolve/resolver';
import { aliasMatcher, isRelative, packageHolding, packageRequest } from '../resolve/specifier';
import type { View } from './view';

type StubFinder = (importer: string, request: Request, name: string) => readonly Destination[];

const ROOT = '<root>/';
/** The text that every specifier starts with, if a pattern is to match it. */
const LITERAL_START = /^\^((?:\\\W|[\w@/~#-])*)/;

const finders = new WeakMap<View, StubFinder>();
const opened = new WeakMap<Snapshot, LibraryRequests>();

/** What the runner's mappers and manual mocks put in the place of the imports of the package `name`. */
export function stubsBehind(
  view: View,
  importer: string,
  request: Request,
  name: string,
): readonly Destination[] {
  const find = finders.get(view) ?? stubFinder(view);
  finders.set(view, find);
  return find(importer, request, name);
}

/** The workspace's files that a suite's installed setup modules get in the place of their imports. */
export function stubsOfSetup(view: View, { cwd, installedSetup = [] }: Suite): string[] {
  const importer = posix.join(cwd, 'package.json');
  const stubs = installedSetup.flatMap((specifier) => {
    const request = { specifier, style: 'require', loads: 'always', line: 1, column: 0 } as const;
    return stubsBehind(view, importer, request, packageRequest(specifier)?.name ?? specifier);
  });
  return stubs.flatMap((stub) => (stub.kind === 'file' ? [stub.path] : []));
}

function stubFinder({ program, files, settings }: View): StubFinder {
  const { snapshot } = files;
  const { aliases, conditions, importsAreRequires } = settings.resolution;
  // Only Jest uses a manual mock unasked.
  const hasMocks = 'jest.mock' in settings.moduleCalls && [...snapshot.files.keys()].some(isManualMock);
  const redirecting = aliases.filter(leadsElsewhere);
  if (redirecting.length === 0 && !hasMocks) return () => [];

  const disk = diskOf(snapshot);
  const requests = opened.get(snapshot) ?? openLibraryRequests(snapshot, disk);
  opened.set(snapshot, requests);
  const replacementsOf = memoise(aliasMatcher(aliases));
  // The workspace's own names reach a library only as declared dependencies, which spares reading its code.
  const ownNames = ['tsconfig.base.json', 'tsconfig.json'].map((path) => snapshot.read(path)).join('');
  const readsCode = hasMocks || redirecting.some((alias) => mayMatchOthers(alias, ownNames));

  const stubsFor = (specifier: string, request: Request): Destination[] => {
    const mocks = hasMocks ? files.mocksOf({ ...request, specifier }, undefined, settings.mockRoots) : [];
    // A relative replacement stays within the library.
    const isMapped = replacementsOf(specifier)?.some((replacement) => !isRelative(replacement));
    const mapped = isMapped ? [program.resolver('package.json', specifier, 'require')] : [];
    return [
      ...mocks.map((path) => ({ kind: 'file', path }) as const),
      ...mapped.flatMap(({ alternatives = [], ...first }) => [first, ...alternatives]),
    ];
  };

  const entryOf = (folder: string, { specifier, style }: Request, name: string): string | undefined => {
    const written = packageRequest(specifier)?.name === name ? specifier : name;
    const entry = disk.locate(folder, written, [...conditions, importsAreRequires ? 'require' : style]);
    return entry && packageHolding(entry) ? entry : undefined;
  };

  const stubsOfCopy = (home: string | undefined, entry: string | undefined, request: Request) => {
    const specifiers = new Set([
      ...(home ? requests.declaredBy(home) : []),
      ...(entry ? requests.writtenIn(entry, conditions) : []),
    ]);
    const stubs = [...specifiers].flatMap((specifier) => stubsFor(specifier, request));
    return [...new Map(stubs.map((stub) => [JSON.stringify(stub), stub])).values()];
  };

  const answers = new Map<string, readonly Destination[]>();
  return (importer, request, name) => {
    if (modelledAbilities(name)) return [];
    const folder = posix.dirname(importer);
    const key = [folder, request.specifier, request.style].join('\0');
    const known = answers.get(key);
    if (known) return known;
    const home = disk.installed(folder, name);
    const entry = readsCode ? entryOf(folder, request, name) : undefined;
    // Most folders get the same copy of a package, which may ask for hundreds of others.
    const keyOfCopy = ['', home, entry, request.call].join('\0');
    const stubs = answers.get(keyOfCopy) ?? stubsOfCopy(home, entry, request);
    answers.set(key, stubs).set(keyOfCopy, stubs);
    return stubs;
  };
}

function isManualMock(path: string): boolean {
  return path.includes('__mocks__/');
}

/** Leaves out mappers of assets to a package such as `identity-obj-proxy`, which nearly every Jest config has. */
function leadsElsewhere({ pattern, replacements }: Alias): boolean {
  const isForName = Boolean(LITERAL_START.exec(pattern)?.[1]);
  return replacements.some(
    (replacement) => replacement.startsWith(ROOT) || (isForName && !isRelative(replacement)),
  );
}

/** False for an alias such as `@/`, which no package can be called, and for one that a tsconfig gives to own code. */
function mayMatchOthers({ pattern }: Alias, ownNames: string): boolean {
  const start = LITERAL_START.exec(pattern)?.[1]?.replace(/\\(.)/g, '$1');
  if (!start || start.startsWith('.')) return true;
  const isPossible = [`${start}x`, `${start}/x`].some((specifier) => packageRequest(specifier));
  return isPossible && !ownNames.includes(`"${start}`);
}
