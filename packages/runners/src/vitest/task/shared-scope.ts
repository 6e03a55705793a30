// A narrowed run of files that share a global scope must end as a full run would.
import { countFiles, say } from '../../narrowing/announce';
import type { Sort, Specification } from './running';

export interface SharedRun {
  /** The files of the shared scope that the plan runs, and those that it skips. */
  readonly kept: readonly Specification[];
  readonly skipped: readonly Specification[];
  /** The files that run beside them, each in a scope of its own. */
  readonly isolated: readonly Specification[];
  readonly sort: Sort;
  /** The entries of a residue that no skipped file can meet. */
  readonly foreseen: readonly string[];
  nameOf(file: Specification): string;
  /** Whether the record of a skipped file says that it leaves something behind. */
  leavesResidue(file: Specification): boolean;
  /** Undefined if the file was not watched to its end. */
  residueOf(file: Specification): readonly string[] | undefined;
  /** Resolves to false if the run was cancelled. */
  run(files: Specification[]): Promise<boolean>;
  /** Takes files off the list of those that are skipped. */
  admit(files: readonly Specification[]): void;
}

/** Runs the narrowed files, and returns those that have to run after that: none, or all that share the scope. */
export async function runInSharedScope(shared: SharedRun): Promise<Specification[]> {
  const { kept, skipped, isolated, sort } = shared;
  // The files that run may depend on what these leave. The skipped ones have passed with it.
  const leavers = skipped.filter(shared.leavesResidue);
  if (leavers.length > 0)
    say(`also running ${countFiles(leavers.length)} known to change the shared global scope`);
  shared.admit(leavers);
  const wasCompleted = await shared.run(await sort([...kept, ...leavers, ...isolated]));

  const surprise = kept.map((file) => surpriseOf(file, shared)).find(Boolean);
  if (!wasCompleted || !surprise || leavers.length === skipped.length) return [];
  say(`running all ${countFiles(kept.length + skipped.length)} that share a global scope: ${surprise}`);
  shared.admit(skipped);
  return sort([...kept, ...skipped]);
}

/** A clause about what a file may have left for the skipped ones to meet. */
function surpriseOf(file: Specification, { residueOf, nameOf, foreseen }: SharedRun): string | undefined {
  const residue = residueOf(file);
  if (!residue) return `what ${nameOf(file)} left behind is not known`;
  const unforeseen = residue.find((entry) => !foreseen.includes(entry));
  return unforeseen && `${nameOf(file)} left ${unforeseen} changed`;
}
