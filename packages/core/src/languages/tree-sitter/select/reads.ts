import { posix } from 'node:path';
import type { SelectRequest } from '../../../model/language';
import { type Project, projectFinder } from '../../../model/workspace';
import { type Key, piecesOf, type Program, reaches } from './program';
import type { Walk } from './walk';

export type ReadFinder = (walk: Walk, project: Project) => { key: Key; path: string } | undefined;

/** Finds a changed file that a test may read, import by a computed name, or run. */
export function findReads(
  { comparison, workspace }: SelectRequest,
  head: Program,
  isData: (path: string) => boolean,
  isChangedSource: (path: string) => boolean,
): ReadFinder {
  const projectOf = projectFinder(workspace.projects);
  const byName = new Map(workspace.projects.map((project) => [project.name, project]));
  const changes = comparison.changes.map(({ path }) => {
    const extension = posix.extname(path);
    const [base, patterns] = [piecesOf(posix.basename(path)), extension ? [extension, `*${extension}`] : []];
    // A folder's name says little about a source file, since code names its own package all the time.
    const names = [
      ...base,
      ...patterns,
      ...(isData(path) ? piecesOf(posix.dirname(path).replace(/^\.$/, '')) : []),
    ];
    return { path, names, isData: isData(path), isSource: isChangedSource(path), project: projectOf(path) };
  });

  return (walk, own) => {
    let reader: Key | undefined;
    let reach = 0;
    for (const key of walk.keys()) {
      const level = reaches.indexOf(head.part(key).reach ?? 'nothing');
      if (level > reach) [reader, reach] = [key, level];
    }
    if (!reader) return undefined;

    const parts = [...walk.keys()].map(head.part);
    const strings = new Set(parts.flatMap((part) => part.strings ?? []));
    const near = new Set([
      own,
      ...[...new Set(parts.map(({ files }) => files[0] ?? own.root))].map(projectOf),
    ]);
    for (const project of near) for (const name of project?.dependencies ?? []) near.add(byName.get(name));
    const change = changes.find(({ path, names, isData, isSource, project }) => {
      if (reaches[reach] === 'anything' || (reaches[reach] === 'sources' && isSource)) return true;
      // A path may come from a setting, so a file that no project owns counts too, unless it is a note at the root.
      const isNear = project ? near.has(project) : !/^[^/]*\.md$/.test(path);
      return (isData && isNear) || names.some((name) => strings.has(name));
    });
    return change && { key: reader, path: change.path };
  };
}
