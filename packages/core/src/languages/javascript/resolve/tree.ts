import { readlinkSync } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { parseJsonc } from '../../../snapshot/jsonc';
import type { Snapshot } from '../../../model/snapshot';
import { memoise, once } from '../../../model/memoise';

export type Json = Readonly<Record<string, unknown>>;

/** One revision as a file system. Nothing here depends on what is checked out. */
export interface Tree {
  readonly snapshot: Snapshot;
  /** The path with the revision's symbolic links followed. Below a submodule, the submodule. */
  real(path: string): string;
  /** The real path, if it is a file of the revision. */
  file(path: string): string | undefined;
  text(path: string): string | undefined;
  /** Undefined unless the file holds an object. Comments are allowed. */
  json(path: string): Json | undefined;
  /** The paths of every `package.json`, `tsconfig*.json`, `jsconfig*.json` and `.gitignore`. */
  configs(): readonly string[];
}

const configName = /(?:^|\/)(?:package\.json|[tj]sconfig[^/]*\.json|\.gitignore)$/;
const linkLimit = 40;

export function openTree(snapshot: Snapshot, workingTree: Snapshot | undefined): Tree {
  const { files } = snapshot;
  const configs = once(() => [...files.keys()].filter((path) => configName.test(path)).sort());
  const links = once(() => {
    const found = new Set<string>();
    files.forEach(({ mode }, path) => (mode === 'symlink' || mode === 'submodule') && found.add(path));
    return found;
  });
  const isCheckedOut = (path: string) =>
    snapshot.commit === undefined || workingTree?.files.get(path)?.blob === files.get(path)?.blob;
  // Each read of a commit starts git, so everything that is likely to be needed is read together.
  const committed = once(() =>
    snapshot.readAll(
      [...configs(), ...links()].filter(
        (path) => !isCheckedOut(path) && files.get(path)?.mode !== 'submodule',
      ),
    ),
  );
  const read = (path: string) =>
    isCheckedOut(path)
      ? (workingTree ?? snapshot).read(path)
      : (committed().get(path) ?? snapshot.read(path));

  const linkTarget = memoise((link: string) => {
    const target = isCheckedOut(link) ? readlinkSync(join(snapshot.root, link)) : (read(link) ?? '');
    return isAbsolute(target)
      ? fromRoot(snapshot.root, target)
      : posix.join(posix.dirname(link), target.replaceAll(sep, '/'));
  });
  const real = (path: string, depth = 0): string => {
    if (links().size === 0 || depth > linkLimit) return path;
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const link = path.slice(0, end);
      if (!links().has(link)) continue;
      if (files.get(link)?.mode === 'submodule') return link;
      return real(posix.join(linkTarget(link), path.slice(end)), depth + 1);
    }
    return path;
  };
  const hasFolderLinks = once(() =>
    [...links()].some((link) => (files.get(real(link))?.mode ?? 'submodule') === 'submodule'),
  );
  const file = (path: string) => {
    const mode = files.get(path)?.mode;
    if (mode === 'file' || mode === 'executable') return path;
    if (mode === undefined && !hasFolderLinks()) return undefined;
    const target = real(path);
    return files.has(target) && files.get(target)?.mode !== 'symlink' ? target : undefined;
  };
  const text = (path: string) => {
    const target = file(path);
    return target === undefined || files.get(target)?.mode === 'submodule' ? undefined : read(target);
  };
  const json = memoise((path: string) => objectOf(parseJsonc(text(path) ?? 'null')));
  return { snapshot, real, file, text, json, configs };
}

export function fromRoot(root: string, absolute: string): string {
  return relative(root, absolute).replaceAll(sep, '/') || '.';
}

/** A quick `join` for a name that needs no normalising. */
export function within(folder: string, name: string): string {
  if (folder === '.' || folder === './') return name;
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function isOutside(path: string): boolean {
  return path === '..' || path.startsWith('../') || isAbsolute(path);
}

/** The folder and those above it, ending with `.`. */
export function foldersUpFrom(folder: string): string[] {
  const folders: string[] = [];
  for (let end = folder === '.' ? 0 : folder.length; end > 0; end = folder.lastIndexOf('/', end - 1)) {
    folders.push(folder.slice(0, end));
  }
  return [...folders, '.'];
}

export function objectOf(value: unknown): Json | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Json) : undefined;
}

/** The strings in a value that may be one string or a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}
