import { languageOf, languages } from '@nx-impact/core/graph';
import type { OpaqueTarget, Project, TargetId } from '@nx-impact/core/model';
import { matcher } from '@nx-impact/core/globs';
import { ProjectGraph } from '@nx-impact/core/select';
import type { Analysis } from '../analysis/analyse';
import { linkFinder } from '../tasks/links';
import { reselect } from '../tasks/reselect';
import { taskName } from '../tasks/task-id';
import { withPrerequisites, type PrerequisitesOf } from './prerequisites';

/** Nx's answer is cached, and a newly imported project brings its own `^build` along. */
export async function withNewImports({ workspace, comparison }: Analysis): Promise<Project[]> {
  const graph = new ProjectGraph(workspace.projects);
  for (const language of languages) {
    const paths = workspace.editedSinceComputed.filter((path) => languageOf(path) === language);
    const imports = paths.length > 0 ? await language.importsOf?.(comparison.head, workspace, paths) : [];
    for (const [importer, imported] of imports ?? []) graph.connect(importer, imported);
  }
  return graph.projects();
}

/**
 * The test targets that `nx affected` may start, on any release of Nx, and those that wait for an affected task.
 * `projects` have every dependency that is known.
 */
export async function affectedTargets(
  analysis: Analysis,
  projects: readonly Project[],
  prerequisitesOf: PrerequisitesOf,
): Promise<TargetId[]> {
  const { selection, targets } = analysis;
  const configFiles = new Map(
    targets.map((target) => [
      taskName(target),
      target.kind === 'opaque' ? target.configFiles : target.suites.flatMap((suite) => suite.configFiles),
    ]),
  );
  const asWhole = Array.from(
    withPrerequisites(targets, prerequisitesOf),
    ([name, { project, target }]): OpaqueTarget => ({
      project,
      target,
      kind: 'opaque',
      reason: '',
      configFiles: configFiles.get(name) ?? [],
    }),
  );
  const { wholeTargets } = (await reselect(analysis, asWhole)).selection;
  const touched = new Set(wholeTargets.map(taskName));
  const touchedProjects = affectedProjects(projects, selection.changedFiles);
  const isTouched = (task: TargetId) => touched.has(taskName(task)) || touchedProjects.has(task.project);
  const linksOf = linkFinder(analysis);
  return targets
    .filter(
      (target) =>
        linksOf(target).length > 0 ||
        [...withPrerequisites([target], prerequisitesOf).values()].some(isTouched),
    )
    .map(({ project, target }) => ({ project, target }));
}

/** Before Nx 24, an input of any target marks its whole project, and all that depend on it. */
function affectedProjects(projects: readonly Project[], changed: readonly string[]): Set<string> {
  const matches = new Map<string, boolean>();
  const hasChanged = (glob: string): boolean => {
    if (!matches.has(glob)) matches.set(glob, changed.some(matcher([glob])));
    return matches.get(glob) ?? false;
  };
  const marked = projects.filter(({ targets }) =>
    Object.values(targets).some(({ workspaceInputs }) => workspaceInputs.some(hasChanged)),
  );
  const changeIn = new ProjectGraph(projects).spread([...changed, ...marked.map(({ root }) => root)]);
  return new Set(projects.filter(changeIn).map(({ name }) => name));
}
