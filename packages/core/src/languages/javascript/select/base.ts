// An edit to sources alone leaves every other file with the neighbours that it had, so the head says much of the base.
import type { Comparison } from '../../../model/snapshot';
import { changesBetween } from '../../../snapshot/compare';
import { leadingTo, loadClosure } from '../dependencies/closure';
import { isPlainSource } from '../dependencies/import-index';
import type { Groups } from './groups';

/** The files that differ, if all are sources of both revisions. Those that the options ignore count too. */
export function editedSources({ base, head }: Comparison): ReadonlySet<string> | undefined {
  const paths = changesBetween(base, head).map(({ path }) => path);
  const isInBoth = (path: string): boolean =>
    [base, head].every(({ files }) => isPlainSource(path, files.get(path)?.mode));
  return paths.every(isInBoth) ? new Set(paths) : undefined;
}

/** The files that lead to no edited source under any runner config, so that their names mean what they did. */
export function beyondEdits({ groups }: Groups, isEdited: (file: string) => boolean): Set<string> {
  const beyond = new Set(groups.flatMap(({ closure }) => [...closure.keys()]));
  for (const { closure } of groups) for (const file of leadingTo(closure, isEdited)) beyond.delete(file);
  return beyond;
}

/** Loads the base's facts of all that the files which may differ lead to there, and lists those. */
export async function loadBase(
  { groups, base: facts }: Groups,
  sources: ReadonlySet<string> | undefined,
  mayDiffer: (file: string) => boolean,
): Promise<Set<string>> {
  const reached = new Set<string>();
  for (const { base, closure } of groups) {
    const asInHead = (file: string) => (sources && !sources.has(file) ? closure.get(file) : undefined);
    const roots = [...closure.keys()].filter(mayDiffer);
    for (const file of (await loadClosure(base, facts, roots, asInHead)).keys()) reached.add(file);
  }
  return reached;
}
