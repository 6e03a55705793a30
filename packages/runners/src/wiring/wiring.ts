import type { Project, Snapshot } from '@nx-impact/core/model';
import type { RunnerTarget } from '../runner';

/** How to connect a runner to the plan by editing its configs. It uses the native parser. */
export interface Wiring {
  /** The configs that a target starts with, or the path to create one at. None for another runner's target. */
  configsOf(target: RunnerTarget, files: Snapshot): string[];
  /** Files of other projects that have to be wired for a target with these configs, such as its subject's build. */
  alsoWires?(
    target: RunnerTarget,
    configs: readonly string[],
    projects: readonly Project[],
    files: Snapshot,
  ): string[];
  /** `text` is undefined for a file to create. `targets` are those that start with it. Throws `UnsafeEdit`. */
  wire(path: string, text: string | undefined, files: Snapshot, targets: readonly RunnerTarget[]): Wired;
  /**
   * Any file may be offered. Undefined deletes one that `wire` created. Throws `UnsafeEdit`.
   * `emptyBefore` has the keys of a JSON file at which the user had an empty object, which has to stay.
   */
  unwire(path: string, text: string, emptyBefore: readonly string[]): string | undefined;
  /** What the user adds where `wire` cannot. */
  readonly linesToAdd: readonly string[];
}

export interface Wired {
  readonly text: string;
  /** Further configs to wire, such as a preset or those of nested projects. */
  readonly next?: readonly string[];
  /** What the edit changes for the tests, if it does more than connect them. */
  readonly remark?: string;
}

/** A config has to be edited by hand. The message says why. */
export class UnsafeEdit extends Error {
  constructor(
    reason: string,
    /** What to add, if not the runner's usual lines. */
    readonly lines?: readonly string[],
  ) {
    super(reason);
  }
}
