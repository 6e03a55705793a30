import { isSource } from '../extensions';
import type { PathMention } from '../facts/model';
import { isProse, isToolConfig } from '../file-roles';

/**
 * Whether a path says so little that any file of that name fits it, as `join(folder, 'README.md')` or a bare
 * `'README.md'` does. What it matches still selects the test, but only on doubt.
 */
export function isGuess({ glob, kind }: PathMention): boolean {
  const segments = glob.split('/');
  const named = segments.filter((segment) => !/^(<dir>|\.{0,2})$|\*/.test(segment));
  const [start = ''] = segments;
  const isRelative = /^(<dir>|\.\.?)$/.test(start);
  const hasKnownStart = isRelative || (kind !== 'text' && !start.includes('*'));
  const [name, second] = named;
  if (name === undefined) return true;
  if (hasKnownStart || second !== undefined) return false;
  return isCommonName(name);
}

/** Many folders have a file or a folder of such a name, whereas `schema.sql` is likely to mean the one that exists. */
function isCommonName(name: string): boolean {
  const isFolderOrHidden = name.lastIndexOf('.') <= 0 || name.startsWith('.');
  return isFolderOrHidden || isProse(name) || isToolConfig(name) || isSource(name);
}
