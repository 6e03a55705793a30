import { posix } from 'node:path';
import type { Suite } from '../../../model/test-target';
import type { Project } from '../../../model/workspace';
import { isSnapshot, isSource, isSpec } from '../extensions';
import { isProse } from '../file-roles';
import type { Changes } from './changes';
import type { Cause } from './explain';

const SNAPSHOT_HEADER = /^\W*(Jest|Vitest) Snapshot v\d/;

/**
 * Settings that cannot be followed may depend on any byte of the project, of those that it depends on, of those that
 * the settings mention, and of the files that are in no project.
 */
export function doubtCause(project: Project, suite: Suite, changes: Changes): Cause | undefined {
  if (!suite.doubt) return undefined;
  const { projects } = changes;
  const counts = (path: string): boolean =>
    !isSpec(path) && !isSnapshot(path) && !changes.packages.explained.has(path);
  const isShared = (path: string): boolean =>
    (projects.projectOf(path)?.root ?? '.') === '.' && !isProse(path);
  const changeIn = changes.finder('doubted settings', counts);
  const path =
    changeIn(project) ??
    [...changes.byPath.keys()].filter(counts).find(isShared) ??
    mentionedProjects(suite, changes).map(changeIn).find(Boolean);
  if (!path) return undefined;
  return { kind: 'widened', message: `may observe ${path}: ${suite.doubt}`, step: changes.stepOf(path) };
}

/** A path to a project, its package and its alias all tend to hold the name of its folder, or its own. */
function mentionedProjects(suite: Suite, { comparison, projects }: Changes): Project[] {
  const { head } = comparison;
  const isSettings = (file: string): boolean => head.files.has(file) && !/tsconfig[^/]*\.json$/.test(file);
  const files = [...suite.configFiles, ...suite.toolModules].filter(isSettings);
  const text = [...head.readAll(files).values()].join('\n');
  const words = new Set(text.match(/[\p{L}\d_.-]+/gu));
  // The folder above a project counts where a glob or a name that is put together follows it.
  const isBelowPattern = (root: string): boolean =>
    ['*', '$', "'", '"'].some((next) => text.includes(`${posix.basename(posix.dirname(root))}/${next}`));
  return projects
    .projects()
    .filter(
      ({ name, root }) =>
        [name, root].some((path) => words.has(posix.basename(path))) || isBelowPattern(root),
    );
}

/** The changed snapshots that no name ties to a test. Where a suite moves its snapshots, each may be any test's. */
export function straySnapshot({ movesSnapshots }: Suite, changes: Changes): string | undefined {
  if (!movesSnapshots) return undefined;
  const { base, head } = changes.comparison;
  const hasOwner = (path: string): boolean => {
    const neighbour = path.replace('__snapshots__/', '').replace(/\.snap$/, '');
    return neighbour !== path && isSpec(neighbour) && head.files.has(neighbour);
  };
  const candidates = [...changes.byPath.keys()].filter((path) => !hasOwner(path));
  // The setting is free to give a snapshot any extension.
  const unmarked = candidates.filter((path) => !isSource(path) || path.includes('snap'));
  const hasHeader = (path: string): boolean =>
    SNAPSHOT_HEADER.test((head.files.has(path) ? head : base).read(path) ?? '');
  return candidates.find(isSnapshot) ?? unmarked.find(hasHeader);
}
