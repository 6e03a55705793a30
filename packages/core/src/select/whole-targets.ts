import { posix } from 'node:path';
import type { WholeTarget } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { OpaqueTarget, TargetId } from '../model/test-target';
import type { Declarations } from './declared';
import type { ProjectGraph } from './project-graph';

/** The files at the workspace's root that Nx counts against any project. */
const SHARED =
  /^(nx\.json|package\.json|tsconfig(\.base)?\.json|.*lock.*|go\.(work|mod|sum)|npm-shrinkwrap\.json)$/;

/** Whether Nx would call a target affected, and if so a changed file for which it would. */
export type Affecting = (
  target: TargetId,
  configFiles: readonly string[],
) => { readonly file: string | undefined } | undefined;

export function affectingChanges(
  { changes }: Comparison,
  declarations: Declarations,
  projects: ProjectGraph,
  packagesDiffer: boolean,
): Affecting {
  // Who depended on a project that is gone is no longer known.
  const shared = changes.find(
    ({ path, kind }) =>
      (!path.includes('/') && SHARED.test(path)) ||
      (kind === 'removed' && /^(project|package)\.json$/.test(posix.basename(path))),
  );
  return ({ project: name, target }, configFiles) => {
    const [project] = projects.named([name]);
    const file =
      (project && declarations.changeIn(project)) ??
      configFiles.find((each) => declarations.changed.has(each)) ??
      shared?.path;
    if (file !== undefined || packagesDiffer || !project) return { file };
    const declared = declarations.ofTarget(project, target);
    return declared && { file: declared.chain[0]?.file };
  };
}

/** The targets that cannot be narrowed, and that Nx would call affected. */
export function affectedWholeTargets(targets: readonly OpaqueTarget[], affecting: Affecting): WholeTarget[] {
  return targets
    .filter((target) => affecting(target, target.configFiles))
    .map(({ project, target, reason }) => ({ project, target, reason }));
}
