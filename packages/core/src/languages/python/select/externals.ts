import type { ReadScope } from '../../tree-sitter/select/program';
import {
  fileModules,
  importsAnything,
  plainModules,
  quietModules,
  readsGivenPath,
  reflectiveModules,
  spawns,
} from '../standard-library';

export interface Use {
  /** It is a call whose path is among the code's `reads`. */
  readonly hasKnownPath?: boolean;
  /** A module of the workspace answers to the name, from a folder that is not known to be on `sys.path`. */
  readonly isProvided?: boolean;
}

const topOf = (name: string): string => name.replace(/\..*/, '');

/** Whether a name from outside the workspace is of a module that calls no method by a computed name. */
export function isPlain(name: string): boolean {
  const top = topOf(name);
  return top === 'builtins' || plainModules.has(top) || fileModules.has(top);
}

/** Whether nothing is known of what the name's module does. */
const isLibrary = (name: string): boolean => !isPlain(name) && !reflectiveModules.test(name);

/** Whether merely importing the name may do something to the workspace. */
export const actsOnImport = (name: string): boolean => isLibrary(name) && !quietModules.has(topOf(name));

/** How far using a name from outside the workspace may reach. */
export function reachOf(name: string, { hasKnownPath = false, isProvided = false }: Use): ReadScope {
  if (spawns.test(name)) return 'anything';
  if (importsAnything.test(name)) return 'sources';
  // A library may read any file, start a process, or import the workspace's modules by a convention of its own.
  if (isLibrary(name) && !isProvided) return 'workspace';
  if (readsGivenPath.test(name) && !hasKnownPath) return 'workspace';
  return isPlain(name) && !fileModules.has(topOf(name)) ? 'nothing' : 'files';
}
