import type { SelectRequest, SelectResult } from '../../../model/language';
import type { Reason } from '../../../model/selection';
import type { Snapshot } from '../../../model/snapshot';
import { diffPackages } from '../../../packages/diff';
import { ProjectGraph } from '../../../select/project-graph';
import { Program } from '../exports/program';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { createResolvers, mayResolveDifferently } from '../resolve/resolver';
import { Changes } from './changes';
import { leadingTo, loadClosure, LoadedFacts } from './closure';
import { interfaceOf } from './code-changes';
import { globalTypesCause, selectProjectCheck } from './global-types';
import { NamedFiles } from './named-files';
import { PathIndex } from './path-index';
import { selectGroup } from './select-group';
import { selectByInputs } from './suite-inputs';
import type { GraphSettings, View } from './view';

export async function select({ comparison, workspace, suites }: SelectRequest): Promise<SelectResult> {
  const paths = comparison.changes.map(({ path }) => path);
  const changedSet = new Set(paths);
  const projects = new ProjectGraph(workspace.projects);
  const changedPaths = new PathIndex(() => paths);
  const workingFolders = [...new Set(suites.map(({ suite }) => suite.cwd))];
  const runnerPackages = new Set(
    suites.flatMap(({ suite }) => suite.packages).filter((name) => /jest|vitest/.test(name)),
  );
  const open = async (snapshot: Snapshot) => {
    const workingTree = comparison.head.commit === undefined ? comparison.head : undefined;
    const resolvers = await createResolvers(snapshot, workspace, workingTree);
    const facts = new LoadedFacts(snapshot);
    const files = new NamedFiles(
      snapshot,
      changedPaths,
      (file) => projects.projectOf(file)?.root ?? '.',
      workingFolders,
    );
    const view = (settings: GraphSettings): View => {
      const program = new Program(facts.factsOf, resolvers(settings.resolution));
      return { program, files, settings, options: workspace.options, runnerPackages };
    };
    return { facts, view };
  };
  const [head, base, packages] = await Promise.all([
    open(comparison.head),
    open(comparison.base),
    diffPackages(comparison),
  ]);

  const referenced = new Set<string>();
  const groups = [];
  for (const { settings, indexes } of groupSuites(suites)) {
    const view = head.view(settings);
    const roots = indexes.flatMap((index) => {
      const { tests, setupFiles, toolModules } = suites[index]!.suite;
      return [...tests, ...setupFiles, ...toolModules];
    });
    const closure = await loadClosure(view, head.facts, roots);
    for (const [file, { imported }] of closure) {
      referenced.add(file);
      for (const other of imported) projects.connect(file, other);
    }
    groups.push({ indexes, head: view, base: base.view(settings), closure });
  }

  const checksTypes = suites.some(({ suite }) => suite.modules!.typeChecks !== 'none');
  const edited = paths.filter((path) => isSource(path) && (checksTypes || referenced.has(path)));
  await Promise.all([head.facts.load(edited), base.facts.load(edited)]);
  const versions = edited.map((path) => ({
    path,
    facts: [base, head].map(({ facts }) => facts.factsOf(path)),
  }));
  const structural =
    mayResolveDifferently(comparison) ||
    versions.some(
      ({ facts: [before, after] }) =>
        !isParsed(before) || !isParsed(after) || interfaceOf(before) !== interfaceOf(after),
    );
  // After an edit to code that tests import, and to nothing else, only what leads to it has to be looked at.
  const plain =
    !mayResolveDifferently(comparison) && paths.every((path) => isSource(path) && referenced.has(path));
  const isEdited = (path: string): boolean => changedSet.has(path);
  const suspects = groups.map(({ closure }) =>
    plain ? leadingTo(closure, isEdited) : new Set(closure.keys()),
  );
  for (const group of groups) {
    const roots = [...group.closure.keys()].filter((file) => structural || isEdited(file));
    for (const file of (await loadClosure(group.base, base.facts, roots)).keys()) referenced.add(file);
  }

  const changes = new Changes(comparison, packages, projects, (path) => referenced.has(path));
  const globalTypes = checksTypes ? globalTypesCause(versions, changes) : undefined;
  const selected: Map<string, Reason>[] = suites.map(({ project, suite }) =>
    selectByInputs(project, suite, changes),
  );
  const mayDiffer = (file: string): boolean => structural || changes.byPath.has(file);
  const changedSymbols = groups.flatMap(({ indexes, ...views }, position) => {
    const group = {
      ...views,
      suspects: suspects[position]!,
      suites: indexes.map((index) => suites[index]!),
      selected: indexes.map((index) => selected[index]!),
    };
    return selectGroup(group, { changes, mayDiffer, globalTypes });
  });
  suites.forEach(({ project, suite }, index) =>
    selectProjectCheck(project, suite, selected[index]!, versions, changes),
  );
  const warnings = versions.flatMap(({ path, facts: [, after] }) =>
    after && 'unparsed' in after
      ? [`${path} could not be analysed (${after.unparsed}), so every test that loads it runs.`]
      : [],
  );
  return { selected, changedSymbols, warnings };
}

function isParsed(facts: object | undefined): facts is ModuleFacts {
  return facts !== undefined && !('unparsed' in facts);
}

function groupSuites(
  suites: SelectRequest['suites'],
): Iterable<{ settings: GraphSettings; indexes: number[] }> {
  const groups = new Map<string, { settings: GraphSettings; indexes: number[] }>();
  suites.forEach(({ suite }, index) => {
    const { resolution, nativeModules, decoratorMetadata, keepsUnusedImports, moduleCalls, mockRoots } =
      suite.modules!;
    const shared = { resolution, nativeModules, decoratorMetadata, keepsUnusedImports, moduleCalls };
    const key = JSON.stringify(shared);
    const known = groups.get(key);
    // A mock under another suite's root only adds a dependency.
    const settings = {
      ...shared,
      mockRoots: [...new Set([...(known?.settings.mockRoots ?? []), ...mockRoots])],
    };
    groups.set(key, { settings, indexes: [...(known?.indexes ?? []), index] });
  });
  return groups.values();
}
