import type { SelectRequest } from '../../../model/language';
import type { Snapshot } from '../../../model/snapshot';
import type { ProjectGraph } from '../../../select/project-graph';
import { Program } from '../exports/program';
import { Libraries } from '../libraries/libraries';
import { createResolvers, diskOf } from '../resolve/resolver';
import { type Closure, loadClosure, LoadedFacts } from './closure';
import { ImportIndex } from './import-index';
import { NamedFiles } from './named-files';
import { PathIndex } from './path-index';
import type { GraphSettings, View } from './view';

/** Among a runner's packages, those that tests import for assertions and mocks. */
const TEST_LIBRARY = /jest|vitest/;

export interface Groups {
  readonly base: LoadedFacts;
  readonly head: LoadedFacts;
  /** Each has the indexes of suites that share one graph, and the files that they lead to in the head. */
  readonly groups: readonly { indexes: number[]; base: View; head: View; closure: Closure }[];
}

/** Also adds to `projects` the edges that the imports show. */
export async function openGroups(
  { comparison, workspace, suites }: SelectRequest,
  projects: ProjectGraph,
): Promise<Groups> {
  const changed = new PathIndex(() => comparison.changes.map(({ path }) => path));
  const workingFolders = [...new Set(suites.map(({ suite }) => suite.cwd))];
  const workingTree = comparison.head.commit === undefined ? comparison.head : undefined;
  const runnerPackages = new Set(
    suites.flatMap(({ suite }) => suite.packages).filter((name) => TEST_LIBRARY.test(name)),
  );
  const libraries = new Libraries(comparison.head, diskOf(comparison.head));
  const open = async (snapshot: Snapshot) => {
    const resolvers = await createResolvers(snapshot, workspace, workingTree);
    const facts = new LoadedFacts(snapshot);
    const files = new NamedFiles(
      snapshot,
      changed,
      (file) => projects.projectOf(file)?.root ?? '.',
      workingFolders,
      workingTree,
    );
    const view = (settings: GraphSettings): View => {
      const program = new Program(facts.factsOf, resolvers(settings.resolution));
      return { program, files, libraries, settings, options: workspace.options, runnerPackages };
    };
    return { facts, view };
  };
  const [head, base] = await Promise.all([open(comparison.head), open(comparison.base)]);

  const grouped = groupSuites(suites);
  const index = new ImportIndex(comparison.head, diskOf(comparison.head), [
    grouped.map(({ settings }) => settings),
    workingFolders,
    workspace.projects.map(({ root, targets }) => [
      root,
      Object.values(targets).map(({ options }) => options),
    ]),
    workingTree === undefined,
  ]);
  const groups: Groups['groups'][number][] = [];
  for (const { settings, indexes } of grouped) {
    const view = head.view(settings);
    const roots = indexes.flatMap((each) => {
      const { tests, setupFiles, toolModules } = suites[each]!.suite;
      return [...tests, ...setupFiles, ...toolModules];
    });
    const closure = await loadClosure(view, head.facts, roots, index.reader(groups.length));
    for (const [file, { imported }] of closure) for (const other of imported) projects.connect(file, other);
    groups.push({ indexes, head: view, base: base.view(settings), closure });
  }
  index.update(
    groups.map(({ closure }) => closure),
    (file) => groups[0]!.head.program.module(file) !== undefined,
  );
  libraries.save();
  return { groups, head: head.facts, base: base.facts };
}

function groupSuites(suites: SelectRequest['suites']): { settings: GraphSettings; indexes: number[] }[] {
  const groups = new Map<string, { settings: GraphSettings; indexes: number[] }>();
  suites.forEach(({ suite }, index) => {
    const {
      resolution,
      nativeModules,
      decoratorMetadata,
      keepsUnusedImports,
      moduleCalls,
      mockRoots,
      injected,
    } = suite.modules!;
    const shared = {
      resolution,
      nativeModules,
      decoratorMetadata,
      keepsUnusedImports,
      moduleCalls,
      ...(injected && { injected }),
    };
    const key = JSON.stringify(shared);
    const known = groups.get(key);
    // A mock under another suite's root only adds a dependency.
    const settings = {
      ...shared,
      mockRoots: [...new Set([...(known?.settings.mockRoots ?? []), ...mockRoots])],
    };
    groups.set(key, { settings, indexes: [...(known?.indexes ?? []), index] });
  });
  return [...groups.values()];
}
