import { posix } from 'node:path';
import type { WholeTarget } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { OpaqueTarget } from '../model/test-target';
import type { Declarations } from './declared';
import type { ProjectGraph } from './project-graph';

/** The files at the workspace's root that Nx counts against any project. */
const SHARED =
  /^(nx\.json|package\.json|tsconfig(\.base)?\.json|.*lock.*|go\.(work|mod|sum)|npm-shrinkwrap\.json)$/;

/** The targets that cannot be narrowed, and that Nx would call affected. */
export function affectedWholeTargets(
  targets: readonly OpaqueTarget[],
  { changes }: Comparison,
  declarations: Declarations,
  projects: ProjectGraph,
  packagesDiffer: boolean,
): WholeTarget[] {
  // Who depended on a project that is gone is no longer known.
  const shared = changes.some(
    ({ path, kind }) =>
      (!path.includes('/') && SHARED.test(path)) ||
      (kind === 'removed' && /^(project|package)\.json$/.test(posix.basename(path))),
  );
  return targets
    .filter(({ project: name, target, configFiles }) => {
      const [project] = projects.named([name]);
      if (shared || packagesDiffer || !project || configFiles.some((file) => declarations.changed.has(file)))
        return true;
      return declarations.changeIn(project) ?? declarations.ofTarget(project, target);
    })
    .map(({ project, target, reason }) => ({ project, target, reason }));
}
