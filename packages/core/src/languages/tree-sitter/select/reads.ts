import { posix } from 'node:path';
import type { SelectRequest } from '../../../model/language';
import { type Project, projectFinder } from '../../../model/workspace';
import { memoise } from '../../../model/memoise';
import { patternExpression, UNKNOWN_PATH } from './path-patterns';
import { type Key, piecesOf, type PartGraph, type ReadScope, reaches } from './program';
import { onlyInstalls, spellingFinder } from './readable-changes';
import type { Walk } from './walk';

export interface Read {
  readonly key: Key;
  readonly path: string;
  /** Whether the code names the file, as opposed to being able to reach it. */
  readonly isNamed: boolean;
}

export type ReadFinder = (walk: Walk, project: Project) => Read | undefined;

/** Many folders have a file of such a name. */
const COMMON_NAME = /^\.|\.(md|toml|cfg|ini|py|go|mod)$|^(package|project)\.json$/i;

interface Kinds {
  /** Whether a file does more than the parts of the program account for. */
  isData(path: string): boolean;
  /** False for a source file of which only comments and layout changed. */
  isRewritten(path: string): boolean;
  /** Whether a file changes what some module does as it loads. */
  changesLoading(path: string): boolean;
}

interface Change {
  readonly path: string;
  readonly spellings: readonly string[];
  /** The strings that name it in code. */
  readonly names: readonly string[];
  readonly onlyInstalls: boolean;
  readonly project: Project | undefined;
}

/** Finds a changed file that a test may read, import by a computed name, or run. */
export function findReads(
  { comparison, workspace }: SelectRequest,
  head: PartGraph,
  kinds: Kinds,
): ReadFinder {
  const projectOf = projectFinder(workspace.projects);
  const byName = new Map(workspace.projects.map((project) => [project.name, project]));
  const spellingsOf = spellingFinder(comparison.head);
  const changes = comparison.changes.map(({ path }): Change => {
    const installs = onlyInstalls(comparison, path);
    const names = installs ? [posix.basename(path)] : namesOf(path, kinds.isData(path));
    return { path, spellings: spellingsOf(path), names, onlyInstalls: installs, project: projectOf(path) };
  });
  const readable = changes.filter((change) => !change.onlyInstalls);
  const changeMatching = memoise((pattern: string): Change | undefined => {
    if (pattern === UNKNOWN_PATH) return readable[0];
    const expression = patternExpression(pattern);
    return readable.find(({ spellings }) => spellings.some((path) => expression.test(path)));
  });

  /** What a test's strings name, and the data of the projects that it loads or depends on. */
  function changeNearby(walk: Walk, own: Project, mayImport: boolean): Change | undefined {
    const parts = [...walk.keys()].map(head.part);
    const strings = new Set(parts.flatMap((part) => part.strings ?? []));
    const loaded = new Set(parts.map(({ files }) => files[0] ?? own.root));
    const near = new Set([own, ...[...loaded].map(projectOf)]);
    for (const project of near) for (const name of project?.dependencies ?? []) near.add(byName.get(name));
    // A path may come from a setting, so a file that no project owns counts too, unless it is a note at the root.
    const isNear = ({ path, project }: Change) => (project ? near.has(project) : !/^[^/]*\.md$/.test(path));
    const matters = (path: string) => kinds.isData(path) || (mayImport && kinds.changesLoading(path));
    return (
      readable.find((change) => isNear(change) && matters(change.path)) ??
      changes.find(({ names }) => names.some((name) => strings.has(name)))
    );
  }

  const withinReach: Record<ReadScope, Change | undefined> = {
    nothing: undefined,
    files: undefined,
    loads: undefined,
    sources: readable.find(({ path }) => kinds.isRewritten(path)),
    workspace: readable[0],
    anything: changes[0],
  };

  return (walk, own) => {
    let guess: Read | undefined;
    let reader: Key | undefined;
    let widest: ReadScope = 'nothing';
    for (const key of walk.keys()) {
      const { reach = 'nothing', reads = [] } = head.part(key);
      for (const pattern of reads) {
        const change = changeMatching(pattern);
        if (change && singlesOut(pattern, change)) return { key, path: change.path, isNamed: true };
        if (change) guess ??= { key, path: change.path, isNamed: false };
      }
      if (reaches.indexOf(reach) > reaches.indexOf(widest)) [reader, widest] = [key, reach];
    }
    if (guess || !reader) return guess;
    const change = withinReach[widest] ?? changeNearby(walk, own, widest === 'loads');
    return change && { key: reader, path: change.path, isNamed: false };
  };
}

/** Whether the known end of a path says enough to mean this file, and not one of the same name elsewhere. */
function singlesOut(pattern: string, { project }: Change): boolean {
  const [name, second] = pattern.split('/').filter((segment) => !segment.includes(UNKNOWN_PATH));
  if (name === undefined) return false;
  if (second !== undefined) return true;
  // Each project may have its own `fixtures`.
  const isFolder = !name.includes('.');
  return isFolder ? project === undefined : !COMMON_NAME.test(name);
}

function namesOf(path: string, isData: boolean): string[] {
  const extension = posix.extname(path);
  const patterns = extension ? [extension, `*${extension}`] : [];
  // A folder's name says little about a source file, since code names its own package all the time.
  const folders = isData ? piecesOf(posix.dirname(path).replace(/^\.$/, '')) : [];
  return [...piecesOf(posix.basename(path)), ...patterns, ...folders];
}
