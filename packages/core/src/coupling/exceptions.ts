import { anyGlob } from '../globs/globs';
import type { GateException } from '../model/gate';
import type { Violation } from './rules/rule';

export function covers({ rule, symbol, path }: GateException, violation: Violation): boolean {
  if (rule !== undefined && rule !== violation.found.rule) return false;
  if (path === undefined) return symbol === violation.symbol;
  // A path is also taken literally, since brackets and parentheses are common in the names of route files.
  const isMatch = anyGlob([path], { dot: true });
  return violation.paths.some((file) => file === path || isMatch(file));
}
