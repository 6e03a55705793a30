import { anyGlob } from '../globs/globs';
import type { GateException } from '../model/gate';
import type { Violation } from './rules/rule';

export function covers({ rule, symbol, path }: GateException, violation: Violation): boolean {
  if (rule !== undefined && rule !== violation.found.rule) return false;
  // An accented letter has two encodings, and a name that is pasted on macOS may have the other one.
  if (path === undefined) return symbol?.normalize() === violation.symbol?.normalize();
  const glob = path.normalize();
  // A path is also taken literally, since brackets and parentheses are common in the names of route files.
  const isMatch = anyGlob([glob], { dot: true });
  return violation.paths.map((file) => file.normalize()).some((file) => file === glob || isMatch(file));
}
