import type { SelectRequest, SelectResult } from '../../../model/language';
import type { UntrackedChanges } from '../../../model/packages';
import { ProjectGraph } from '../../../select/project-graph';
import { writtenIn } from '../dependencies/search';
import { modulesOf } from '../dependencies/suite-groups';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { mayResolveDifferently } from '../resolve/resolver';
import { beyondEdits, editedSources, loadBase } from './base';
import { Changes } from './changes';
import { leadingTo } from '../dependencies/closure';
import { interfaceOf } from './code-changes';
import { compileStarter } from './compile-check';
import { changedEnumMembers, withConstEnums } from './const-enums';
import { explore } from './explore';
import { globalTypesCause, projectChecker } from './global-types';
import { openGroups } from './groups';
import { Manifests } from './manifests';
import { configNames } from './named-configs';
import { findObservers } from './observers';
import { withResolvedTools } from './tools';
import { loadingsOf } from './witnesses';

/** Compares two revisions, and finds the tests that can observe the difference and those that load a changed file. */
export async function select(
  given: SelectRequest,
  { packages, outputs }: UntrackedChanges,
): Promise<SelectResult> {
  const request = await withResolvedTools(given);
  const { comparison, workspace, suites } = request;
  const paths = comparison.changes.map(({ path }) => path);
  const changedSet = new Set(paths);
  const projects = new ProjectGraph(workspace.projects);
  const opened = await openGroups(request, projects);
  const { groups, head, base } = opened;
  const referenced = new Set(groups.flatMap(({ closure }) => [...closure.keys()]));

  const checked = suites
    .filter(({ suite }) => modulesOf(suite).typeChecks !== 'none')
    .map(({ project }) => project);
  const checksTypes = checked.length > 0;
  const unread = paths.filter((path) => isSource(path) && !checksTypes && !referenced.has(path));
  // Of the runners, only Jest can be given a compiler that looks beyond the file at hand.
  const mayCompileWhole = suites.some(({ suite }) => modulesOf(suite).resolution.importsAreRequires);
  const withEnums = withConstEnums(comparison, unread, mayCompileWhole);
  const edited = paths.filter(
    (path) => isSource(path) && (checksTypes || referenced.has(path) || withEnums.has(path)),
  );
  await Promise.all([head.load(edited), base.load(edited)]);
  const versions = edited.map((path) => ({
    path,
    facts: [base, head].map(({ factsOf }) => factsOf(path)),
  }));
  const enumMembers = await changedEnumMembers(versions, comparison, head, mayCompileWhole);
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
  const sources = editedSources(comparison);
  const beyond = structural && sources && beyondEdits(opened, (file) => sources.has(file) || isEdited(file));
  const mayDiffer = (file: string): boolean => (beyond ? !beyond.has(file) : structural) || isEdited(file);
  for (const file of await loadBase(opened, sources, mayDiffer)) referenced.add(file);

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
  const summary = { changes, mayDiffer, globalTypes, enumMembers };
  const explored = groups.map((group) => {
    const suspects = plain
      ? leadingTo(group.closure, (file, openEnded) => openEnded || isEdited(file))
      : new Set(group.closure.keys());
    return explore(group, suspects, summary);
  });
  groups[0]?.head.libraries.save();

  const isWritten = writtenIn(explored.map(({ graph }) => graph));
  const findings = explored.map((group) => findObservers(group, summary, isWritten));
  const judged = findings.flatMap((found) => found.suites).sort((a, b) => a.index - b.index);
  const observers = judged.map(
    ({ project, suite, observers }) =>
      new Map([
        ...observers,
        ...projectChecker(project, suite, observers, versions, changes),
        ...compileStarter(project, suite, observers, changes),
      ]),
  );
  const changedSymbols = findings.flatMap((found) => found.changedSymbols);
  const warnings = versions.flatMap(({ path, facts: [, after] }) =>
    after && 'unparsed' in after
      ? [`${path} could not be analysed (${after.unparsed}), so every test that loads it runs.`]
      : [],
  );
  return {
    observers,
    checkers: (suite, choice) => judged[suite]?.checkers(choice) ?? new Map(),
    loadings: loadingsOf(explored, summary, isWritten),
    changedSymbols,
    warnings,
  };
}

function isParsed(facts: object | undefined): facts is ModuleFacts {
  return facts !== undefined && !('unparsed' in facts);
}
