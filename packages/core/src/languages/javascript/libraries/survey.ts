import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { memoise } from '../../../model/memoise';
import type { Disk } from '../resolve/disk';
import { packageHolding, packageRequest } from '../resolve/specifier';
import { type Abilities, combine, HARMLESS, unreadable } from './abilities';
import { abilitiesOfBuiltin } from './builtins';
import { modelledAbilities } from './modelled';
import { type Scan, scan } from './scan';

/** What an entry of a library and all that it loads can do. */
export interface Survey {
  readonly abilities: Abilities;
  /** The folders of the packages whose code was read. */
  readonly packages: readonly string[];
}

const NOT_CODE = /\.(json|css|scss|sass|less|svg|png|jpe?g|gif|woff2?|wasm|map|md|html|txt|d\.[cm]?ts)$/;
const NOTHING: Scan = { abilities: HARMLESS, requests: [], folders: [] };

/** Reads installed code. Paths are from the workspace's root, and each file is read once. */
export function surveyor(root: string, disk: Disk): (entry: string, conditions: readonly string[]) => Survey {
  const scanFile = memoise((file: string): Scan => {
    const owner = packageHolding(file);
    if (owner === undefined) {
      const linked = unreadable(`a package loads ${file}, which is not installed code`);
      return { ...NOTHING, abilities: { ...linked, climbs: true } };
    }
    if (NOT_CODE.test(file)) return NOTHING;
    if (file.endsWith('.node')) return { ...NOTHING, abilities: unreadable(`${owner} has native code`) };
    const depth = file.slice(file.lastIndexOf('node_modules/')).split('/').length - 1;
    try {
      return scan(readFileSync(join(root, file), 'utf8'), owner, depth);
    } catch {
      return { ...NOTHING, abilities: unreadable(`${file} cannot be read`) };
    }
  });

  function filesIn(folder: string): string[] {
    try {
      const names = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
      return names
        .filter((name) => /\.([cm]?js|node)$/.test(name) && !name.includes('node_modules'))
        .map((name) => posix.join(folder, name.replaceAll('\\', '/')));
    } catch {
      return [];
    }
  }

  return (entry, conditions) => {
    const home = packageFolderOf(entry);
    const packages = new Set<string>();
    let abilities = HARMLESS;
    // The set grows as it is walked.
    const files = new Set([entry]);
    for (const file of files) {
      // Once a library seeks files and connects, all that is left to learn is whether its own code knows where to look.
      const isSettled = abilities.files === 'seeks' && abilities.connects;
      if (isSettled && packageFolderOf(file) !== home) continue;
      packages.add(packageFolderOf(file));
      const { abilities: own, requests, folders } = scanFile(file);
      const folder = posix.dirname(file);
      abilities = combine(abilities, own);
      for (const each of folders.flatMap((path) => filesIn(posix.join(folder, path)))) files.add(each);
      for (const { specifier, style } of requests) {
        const known = isBuiltin(specifier)
          ? abilitiesOfBuiltin(specifier, packageHolding(file) ?? file)
          : modelledAbilities(packageRequest(specifier)?.name ?? '');
        if (known) abilities = combine(abilities, known);
        else if (!isSettled || specifier.startsWith('.')) {
          // What is not installed is optional, or only text that looks like an import.
          const loaded = disk.locate(folder, specifier, [...conditions, style]);
          if (loaded !== undefined) files.add(loaded);
        }
      }
    }
    // The code that was left unread, and the files that it loads, may name any property.
    if (abilities.files === 'seeks') abilities = { ...abilities, names: ['*'] };
    return { abilities, packages: [...packages] };
  };
}

function packageFolderOf(file: string): string {
  const name = packageHolding(file);
  if (name === undefined) return posix.dirname(file);
  return `${file.slice(0, file.lastIndexOf('node_modules/'))}node_modules/${name}`;
}
