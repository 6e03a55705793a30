import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { documentCache } from '../cache/documents';
import { BUILD_DIGEST } from '../model/build-digest';
import { digestOf } from '../model/digest';
import type { Difference } from '../model/packages';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { Workspace } from '../model/workspace';
import { lockReaders } from '../packages/lockfiles/registry';
import type { LockedChanges } from '../packages/locked';
import type { Script } from './script';

export interface GeneratorRequest {
  readonly comparison: Comparison;
  readonly workspace: Workspace;
  readonly locked: LockedChanges;
}

/** A generator whose input has changed, and what it writes. */
export interface Regeneration {
  readonly cause: Difference;
  /** Set when the cause is data that the generator does not name, and only may read. */
  readonly isDoubt?: boolean;
  /** Names and scopes in `node_modules`. */
  readonly packages: readonly string[];
  /** Other files and folders. */
  readonly paths: readonly string[];
  /** The paths into `packages` that it spells out, each from its `node_modules` on. */
  readonly packagePaths?: readonly string[];
}

const DOCUMENTS = 8;
/** Package managers and tools keep their own state in these folders of `node_modules`. */
const TOOL_FOLDER =
  /^\.(bin|cache|pnpm|bun|store|ignored.*|old.*|tmp|temp|vite.*|vitest|nx|astro|yarn.*|modules.*|package-lock.*)$/;

/** The name or the scope that a path into `node_modules` leads to. */
export function packageAt(path: string): string | undefined {
  const [, name] = /^(?:.*\/)?node_modules\/(@[\w.-]+(?:\/[\w.-]+(?=\/|$))?|[\w.-]+)/.exec(path) ?? [];
  return name === undefined || TOOL_FOLDER.test(name) ? undefined : name;
}

/** The paths into packages among a script's words. `node node_modules/tool/cli.js` runs one, and does not write it. */
export function packagePathsIn(words: Iterable<string>, commands: string): string[] {
  return [...words]
    .filter((word) => packageAt(word) !== undefined && !commands.includes(`node ${word}`))
    .map((word) => word.slice(word.lastIndexOf('node_modules/')));
}

/** An upgrade of a tool that a script starts, or of a package that it imports. */
export function upgradeOf({ words }: Script, folder: string, locked: LockedChanges): Difference | undefined {
  for (const word of locked.any ? words : []) {
    const [name] = /^(@[\w.-]+\/)?[\w.-]+/.exec(word) ?? [];
    const upgrade = name && locked.has(name) && locked.changeOf(posix.join(folder, 'package.json'), name);
    if (upgrade) return upgrade;
  }
  return undefined;
}

/** What lies in the `node_modules` of these folders although no package manager put it there. */
export function strayPackages(snapshot: Snapshot, folders: readonly string[]): string[] {
  const places = [...new Set(['.', ...folders])];
  const lockfiles = places
    .flatMap((folder) => [...lockReaders.keys()].map((name) => posix.join(folder, name)))
    .filter((path) => snapshot.files.has(path));
  const installed = places.map((folder) => {
    const modules = join(snapshot.root, folder, 'node_modules');
    // A `node_modules` that is a link may have been installed from another lockfile.
    const isLocked = lockfiles.length > 0 && !lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink();
    // This package may have been copied there, and no script of the workspace writes it.
    const names = packagesIn(modules).filter((name) => name !== 'nx-impact' && !TOOL_FOLDER.test(name));
    return { modules, isLocked, names };
  });
  const asked = installed.flatMap(({ isLocked, names }) => (isLocked ? names : []));
  const unlocked = new Set(asked.length > 0 ? missingFrom(snapshot, lockfiles, asked) : []);
  return installed.flatMap(({ modules, isLocked, names }) =>
    names.filter((name) => (isLocked ? unlocked.has(name) : !hasVersion(join(modules, name)))),
  );
}

/** The names that none of the lockfiles has. To search them takes as long as a small selection, so the answer is kept. */
function missingFrom(snapshot: Snapshot, lockfiles: readonly string[], names: readonly string[]): string[] {
  const cache = documentCache<string[]>(snapshot.root, 'stray-packages', DOCUMENTS);
  const key = digestOf([BUILD_DIGEST, lockfiles.map((path) => snapshot.files.get(path)?.blob), names]);
  const known = cache.read(key);
  if (known) return known;
  const texts = [...snapshot.readAll(lockfiles).values()];
  const locked = new Set(texts.flatMap((text) => text.match(/(@[\w.-]+\/)?[\w.-]+/g) ?? []));
  const missing = names.filter((name) => !locked.has(name));
  if (!lockfiles.some((path) => snapshot.outdated?.has(path))) cache.write(key, missing);
  return missing;
}

function hasVersion(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  return existsSync(manifest) && readFileSync(manifest, 'utf8').includes('"version"');
}

function packagesIn(modules: string): string[] {
  return foldersIn(modules).flatMap((name) =>
    name.startsWith('@') ? foldersIn(join(modules, name)).map((inner) => `${name}/${inner}`) : [name],
  );
}

function foldersIn(path: string): string[] {
  const entries = existsSync(path) ? readdirSync(path, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
