// Nx's plugin splits a Playwright target into one task for each spec file. The target that was split is the one that
// is analysed and recorded, and each of those tasks gets the part of its verdict that concerns its file.
import { posix } from 'node:path';
import type { Project, TargetId } from '@nx-impact/core/model';
import type { Handover } from './handover';
import type { RunTarget } from './run-targets';

export interface Atom extends TargetId {
  /** The name of the target that was split, such as `e2e`, and of that which starts its parts, such as `e2e-ci`. */
  readonly source: string;
  readonly parent: string;
  readonly file: string;
}

export function playwrightAtoms(projects: readonly Project[]): Atom[] {
  return projects.flatMap(({ name: project, root, targets }) =>
    Object.entries(targets).flatMap(([target, { nonAtomizedTarget: source, options }]) => {
      const isPlaywright = String(options['command']).startsWith('playwright test ');
      const [, parent, file] = /^(.*?)--(.+)$/.exec(target) ?? [];
      return source && isPlaywright && parent && file
        ? { project, target, source, parent, file: posix.join(root, file) }
        : [];
    }),
  );
}

/** What is known of the targets that were split, said of their atoms instead. */
export function forAtoms(atoms: readonly Atom[], { targets, assumptions, causes }: Handover): Handover {
  const spread = <Entry extends TargetId>(
    entries: readonly Entry[],
    narrow?: (entry: Entry, atom: Atom) => Entry,
  ) =>
    atoms.flatMap((atom) =>
      entries
        .filter(({ project, target }) => project === atom.project && target === atom.source)
        .map((entry) => ({ ...(narrow?.(entry, atom) ?? entry), target: atom.target })),
    );
  return {
    targets: spread(targets, partFor),
    assumptions: spread(assumptions),
    causes: { ...causes, tasks: spread(causes.tasks) },
  };
}

function partFor(whole: RunTarget, { file }: Atom): RunTarget {
  const own = (files: readonly string[] = []) => files.filter((each) => each === file);
  const { selected, skipped, failed, byRecord, records } = whole;
  return {
    ...whole,
    selected: own(selected),
    skipped: own(skipped),
    failed: own(failed),
    byRecord: own(byRecord),
    records: records && {
      ...records,
      skippedWithout: own(records.skippedWithout),
      passedWhereRecorded: own(records.passedWhereRecorded),
    },
  };
}
