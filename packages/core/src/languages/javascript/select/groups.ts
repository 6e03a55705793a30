import type { SelectRequest } from '../../../model/language';
import type { ProjectGraph } from '../../../select/project-graph';
import { type Closure, loadClosure } from '../dependencies/closure';
import { ImportIndex } from '../dependencies/import-index';
import { stubsOfSetup } from '../dependencies/library-stubs';
import type { LoadedFacts } from '../dependencies/loaded-facts';
import { PathIndex } from '../dependencies/path-index';
import { openRevision, workingFoldersOf } from '../dependencies/revision';
import { groupSuites, rootsOf } from '../dependencies/suite-groups';
import type { View } from '../dependencies/view';
import { Libraries } from '../libraries/libraries';
import { diskOf } from '../resolve/resolver';

/** A suite of the request, with its place there. */
export type NumberedSuite = SelectRequest['suites'][number] & { readonly index: number };

/** Suites that share one graph, in both revisions. */
export interface Group {
  readonly suites: readonly NumberedSuite[];
  readonly base: View;
  readonly head: View;
  /** The files that the suites lead to in the head. */
  readonly closure: Closure;
}

export interface Groups {
  readonly base: LoadedFacts;
  readonly head: LoadedFacts;
  readonly groups: readonly Group[];
}

/** Also adds to `projects` the edges that the imports show. */
export async function openGroups(
  { comparison, workspace, suites }: SelectRequest,
  projects: ProjectGraph,
): Promise<Groups> {
  const surroundings = {
    workspace,
    suites: suites.map(({ suite }) => suite),
    watched: new PathIndex(() => comparison.changes.map(({ path }) => path)),
    workingTree: comparison.head.commit === undefined ? comparison.head : undefined,
    libraries: new Libraries(comparison.head, diskOf(comparison.head)),
  };
  const [head, base] = await Promise.all([
    openRevision(comparison.head, surroundings),
    openRevision(comparison.base, surroundings),
  ]);

  const grouped = groupSuites(suites.map((each, index) => ({ ...each, index })));
  const index = new ImportIndex(comparison.head, diskOf(comparison.head), [
    grouped.map(({ settings }) => settings),
    workingFoldersOf(surroundings.suites),
    workspace.projects.map(({ root, targets }) => [
      root,
      Object.values(targets).map(({ options }) => options),
    ]),
    surroundings.workingTree === undefined,
  ]);
  const groups: Group[] = [];
  for (const { settings, members: plain } of grouped) {
    const view = head.viewUnder(settings);
    const baseView = base.viewUnder(settings);
    const members = plain.map((member) => withSetupStubs(member, [view, baseView]));
    const roots = members.flatMap(({ suite }) => rootsOf(suite));
    const closure = await loadClosure(view, head.facts, roots, index.reader(groups.length));
    for (const [file, { imported }] of closure) for (const other of imported) projects.connect(file, other);
    groups.push({ suites: members, head: view, base: baseView, closure });
  }
  index.update(
    groups.map(({ closure }) => closure),
    (file) => groups[0]?.head.program.module(file) !== undefined,
  );
  surroundings.libraries.save();
  return { groups, head: head.facts, base: base.facts };
}

/** No file of the workspace imports these stubs, so they count as the suite's tools. */
function withSetupStubs(member: NumberedSuite, views: readonly View[]): NumberedSuite {
  const { suite } = member;
  const stubs = views.flatMap((view) => stubsOfSetup(view, suite));
  return { ...member, suite: { ...suite, toolModules: [...new Set([...suite.toolModules, ...stubs])] } };
}
