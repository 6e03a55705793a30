import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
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
  const lockfiles = ['.', ...folders].flatMap((folder) =>
    [...lockReaders.keys()].map((name) => posix.join(folder, name)),
  );
  const texts = [...snapshot.readAll(lockfiles).values()];
  const lockedNames = new Set(texts.flatMap((text) => text.match(/(@[\w.-]+\/)?[\w.-]+/g) ?? []));
  return [...new Set(['.', ...folders])].flatMap((folder) => {
    const modules = join(snapshot.root, folder, 'node_modules');
    // A `node_modules` that is a link may have been installed from another lockfile.
    const isLocked = texts.length > 0 && !lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink();
    const isPublished = (name: string): boolean => {
      if (isLocked) return lockedNames.has(name);
      const manifest = join(modules, name, 'package.json');
      return existsSync(manifest) && readFileSync(manifest, 'utf8').includes('"version"');
    };
    const names = foldersIn(modules).flatMap((name) =>
      name.startsWith('@') ? foldersIn(join(modules, name)).map((inner) => `${name}/${inner}`) : [name],
    );
    // This package may have been copied there, and no script of the workspace writes it.
    return names.filter((name) => name !== 'nx-impact' && !TOOL_FOLDER.test(name) && !isPublished(name));
  });
}

function foldersIn(path: string): string[] {
  const entries = existsSync(path) ? readdirSync(path, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
