/** In a pattern, the text that is not known. It may cross folders. Alone, it is a path that may be any. */
export const UNKNOWN_PATH = '*';

/** Starts the pattern of a path in a temporary folder, which holds no file of the workspace. */
export const TEMPORARY = '<temporary>';

/** A call of what may be a function such as `open`. The patterns count if the callee turns out to be one. */
export interface ReadingCall {
  readonly callee: string;
  readonly patterns: readonly string[];
}

export const joinPatterns = (patterns: readonly string[]): string => patterns.join('/');

/**
 * The end of a path that is known, or nothing for a temporary one. Where a path starts is never relied on, since any
 * code may change the working folder.
 */
export function knownEnd(pattern: string): string[] {
  if (pattern.startsWith(TEMPORARY)) return [];
  const names = pattern
    .replace(/\[[^\]]*\]|\?/g, UNKNOWN_PATH)
    .replace(/\*+/g, UNKNOWN_PATH)
    .split(/[\\/]/);
  const below = names.slice(names.lastIndexOf('..') + 1).filter((name) => name !== '' && name !== '.');
  const isKnown = (name: string) => name !== UNKNOWN_PATH;
  const known = below.slice(below.findIndex(isKnown), below.findLastIndex(isKnown) + 1);
  return [known.join('/') || UNKNOWN_PATH];
}

/** Matches the files that end as the pattern does, and those in a folder that does. Some disks ignore case. */
export function patternExpression(pattern: string): RegExp {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&');
  const source = escaped.replace(/\*(\/?)/g, (_, slash: string, at: number) =>
    slash && escaped[at - 1] === '/' ? '(.*/)?' : `.*${slash}`,
  );
  return new RegExp(`(^|/)${source}($|/)`, 'i');
}
