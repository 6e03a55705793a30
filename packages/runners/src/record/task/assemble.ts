import { type FileTrace, groupBy, type TaskTrace } from '@nx-impact/core/model';
import { readJournals } from '../child/journal';
import { now, type Part } from '../events';
import { COMMON, readParts } from '../parts';
import type { Session } from '../session';
import { observationOf, type Gathering } from './observation';
import { placeFinder } from './places';
import { PortableScripts } from './portable-scripts';
import type { StartingTree } from './tree';

export type TaskName = Pick<TaskTrace, 'project' | 'target' | 'configuration'>;

/** How a test file ended in one of the runner's projects. */
export interface FileEnd extends Pick<FileTrace, 'result' | 'milliseconds' | 'residue' | 'coverage'> {
  /** Absolute. */
  readonly path: string;
  /** Which of the names that the recording began with, if there were several. */
  readonly task?: TaskName | undefined;
}

/** Node reads these by itself, to set up dates, numbers and flags. */
const READ_BY_NODE = ['TZ', 'LANG', 'LC_ALL', 'NODE_OPTIONS'];
const WORST_FIRST = ['failed', 'partial', 'passed'] as const;

/** Reads what the session's processes left. The result gives a trace's findings about some of the files. */
export function assembler(
  session: Session,
  tree: StartingTree,
  served: Gathering['served'],
): (ends: readonly FileEnd[]) => Pick<TaskTrace, 'disturbed' | 'scripts' | 'common' | 'files'> {
  const { root } = session;
  const placesOf = placeFinder(root);
  const disturbed = new Set([...tree.files].filter(tree.isDisturbed));
  const journals = readJournals(session);
  const parts = groupBy(readParts(session), ({ owner }) => owner);
  const ofNode: Part = {
    runs: [],
    events: READ_BY_NODE.map((value) => ({ kind: 'variable', value, time: now() })),
  };

  return (ends) => {
    const scripts = new PortableScripts(session, tree, placesOf);
    const gathering: Gathering = { root, tree, placesOf, scripts, served, disturbed, journals };
    const files = [...groupBy(ends, ({ path }) => path)].flatMap(([path, all]): FileTrace[] => {
      const own = parts.get(path) ?? [];
      const file = placesOf(path)[0]?.path;
      // An empty record would hold for ever.
      const left = own.filter(({ isAdded }) => !isAdded);
      if (!file || left.length < all.length || left.every(({ runs }) => runs.length === 0)) return [];
      const isPartial = own.some((part) => part.isPartial);
      return [{ file, ...verdictOf(all, isPartial), ...observationOf(own, gathering) }];
    });
    const common = observationOf([ofNode, ...(parts.get(COMMON) ?? [])], gathering);
    return { disturbed: [...disturbed].sort(), scripts: scripts.used, common, files };
  };
}

function verdictOf(ends: readonly FileEnd[], isPartial: boolean): Omit<FileEnd, 'path' | 'task'> {
  const results = [...ends.map(({ result }) => result), isPartial && 'partial'];
  const isWatched = ends.every(({ residue }) => residue);
  return {
    result: WORST_FIRST.find((result) => results.includes(result)) ?? 'partial',
    milliseconds: Math.round(ends.reduce((sum, { milliseconds }) => sum + milliseconds, 0)),
    residue: isWatched ? [...new Set(ends.flatMap(({ residue = [] }) => residue))] : undefined,
    // One project's coverage is not the file's.
    coverage: ends.length === 1 ? ends[0]?.coverage : undefined,
  };
}
