import type { Finding, Measurement, RuleName, Thresholds } from '../../model/gate';
import type { Edge } from '../../model/graph';
import type { Step } from '../../model/selection';
import type { Change } from '../change';

export interface Rule<Name extends RuleName> {
  /** One sentence each, for reports that describe their rules. */
  readonly summary: string;
  readonly remedy: string;
  check(change: Change, thresholds: Thresholds[Name]): Violation[];
}

/** A finding before it has an id and a severity. */
export interface Violation {
  readonly found: Measurement & Pick<Finding, 'message' | 'file' | 'line' | 'evidence'>;
  /** What tells it from the rule's other findings, under the names of the base. */
  readonly identity: readonly string[];
  /** The symbol and the files by which an exception can name it. */
  readonly symbol?: string;
  readonly paths: readonly string[];
}

export function importStep({ file, line, target }: Edge): Step {
  return { file, line, note: `imports ${target}` };
}

export function hasGrown(before: number, after: number, minPercent: number): boolean {
  return after > before && 100 * (after - before) >= minPercent * before;
}
