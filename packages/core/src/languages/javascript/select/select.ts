import type { SelectRequest, SelectResult } from '../../../model/language';
import type { UntrackedChanges } from '../../../model/packages';
import type { Reason } from '../../../model/selection';
import { ProjectGraph } from '../../../select/project-graph';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { mayResolveDifferently } from '../resolve/resolver';
import { Changes } from './changes';
import { leadingTo, loadClosure } from './closure';
import { interfaceOf } from './code-changes';
import { changedEnumMembers, withConstEnums } from './const-enums';
import { globalTypesCause, selectProjectCheck } from './global-types';
import { openGroups } from './groups';
import { Manifests } from './manifests';
import { configNames } from './named-configs';
import { selectGroups } from './select-group';
import { selectByInputs } from './suite-inputs';
import { withResolvedTools } from './tools';

export async function select(
  given: SelectRequest,
  { packages, outputs }: UntrackedChanges,
): Promise<SelectResult> {
  const request = await withResolvedTools(given);
  const { comparison, workspace, suites } = request;
  const paths = comparison.changes.map(({ path }) => path);
  const changedSet = new Set(paths);
  const projects = new ProjectGraph(workspace.projects);
  const { groups, head, base } = await openGroups(request, projects);
  const referenced = new Set(groups.flatMap(({ closure }) => [...closure.keys()]));

  const checked = suites
    .filter(({ suite }) => suite.modules!.typeChecks !== 'none')
    .map(({ project }) => project);
  const checksTypes = checked.length > 0;
  const unread = paths.filter((path) => isSource(path) && !checksTypes && !referenced.has(path));
  const withEnums = withConstEnums(comparison, unread);
  const edited = paths.filter(
    (path) => isSource(path) && (checksTypes || referenced.has(path) || withEnums.has(path)),
  );
  await Promise.all([head.load(edited), base.load(edited)]);
  const versions = edited.map((path) => ({
    path,
    facts: [base, head].map(({ factsOf }) => factsOf(path)),
  }));
  const enumMembers = changedEnumMembers(versions, comparison);
  const reresolved = mayResolveDifferently(comparison);
  const structural =
    reresolved ||
    versions.some(
      ({ facts: [before, after] }) =>
        !isParsed(before) || !isParsed(after) || interfaceOf(before) !== interfaceOf(after),
    );
  // After an edit to code that tests import, and to nothing else, only what leads to it has to be looked at.
  const plain =
    !reresolved &&
    !packages.any &&
    enumMembers.size === 0 &&
    paths.every((path) => isSource(path) && referenced.has(path));
  const isEdited = (path: string): boolean => changedSet.has(path);
  const mayDiffer = (file: string): boolean => structural || isEdited(file);
  const suspects = groups.map(({ closure }) =>
    plain ? leadingTo(closure, isEdited) : new Set(closure.keys()),
  );
  for (const group of groups) {
    const roots = [...group.closure.keys()].filter(mayDiffer);
    for (const file of (await loadClosure(group.base, base, roots)).keys()) referenced.add(file);
  }

  const manifests = new Manifests(comparison, configNames(request));
  const changes = new Changes(
    comparison,
    packages,
    projects,
    (path) => referenced.has(path),
    manifests,
    outputs,
  );
  // The checker sees a declaration that is imported, or that a checked project or a shared tsconfig includes.
  const visible = (checksTypes ? versions : []).filter(({ path }) => {
    if (referenced.has(path) || path.endsWith('.d.ts')) return true;
    return (projects.projectOf(path)?.root ?? '.') === '.' || checked.some(projects.spread([path]));
  });
  const globalTypes = checksTypes ? globalTypesCause(visible, changes) : undefined;
  const selected: Map<string, Reason>[] = suites.map(({ project, suite }) =>
    selectByInputs(project, suite, changes),
  );
  const changedSymbols = selectGroups(
    groups.map(({ indexes, ...views }, position) => ({
      ...views,
      suspects: suspects[position]!,
      suites: indexes.map((index) => suites[index]!),
      selected: indexes.map((index) => selected[index]!),
    })),
    { changes, mayDiffer, globalTypes, enumMembers },
  );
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
