import { sep } from 'node:path';
import micromatch from 'micromatch';
import { escapeRegExp } from '../match';
import { ROOT_MARK, type Pattern } from '../protocol';
import { root, slashed } from './paths';

/** `!(` starts an extended glob, which is no negation. */
export const isNegated = (glob: string): boolean => glob.startsWith('!') && !glob.startsWith('!(');

/** Compiling globs here keeps the glob library off the warm path. */
export function globPattern(glob: string): Pattern {
  // Runners escape special characters in the root in different ways.
  const anyRoot = [...slashed(root)].map((letter) => `\\\\?${escapeRegExp(letter)}`).join('');
  return [
    micromatch.makeRe(glob.replace(new RegExp(`^${anyRoot}(?=/)`), ROOT_MARK), { dot: true }).source,
    '',
  ];
}

/** A regular expression over the absolute paths of this platform. */
export function pathPattern(source: string, flags = ''): Pattern {
  const portable = sep === '/' ? source : source.replaceAll('\\\\', '/');
  const roots = [escapeRegExp(slashed(root)), slashed(root)];
  return [roots.reduce((text, form) => text.replaceAll(`${form}/`, `${ROOT_MARK}/`), portable), flags];
}
