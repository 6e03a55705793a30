import { diffUntracked } from '../generated/untracked';
import { languageOf, languages } from '../languages/registry';
import type { Reason, SelectedTest, Selection, TargetSelection } from '../model/selection';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { Suite, TestTarget } from '../model/test-target';
import type { Workspace } from '../model/workspace';
import { compareEnclosing } from '../snapshot/enclosing';
import { configChanges } from './configs';
import { Declarations } from './declared';
import { matcher } from './globs';
import { nxCauses } from './nx-causes';
import { withOutsideChanges } from './outside';
import { ProjectGraph } from './project-graph';
import { selectSharers } from './shared-globals';
import { affectedWholeTargets } from './whole-targets';

export interface SelectionRequest {
  readonly comparison: Comparison;
  readonly workspace: Workspace;
  readonly targets: readonly TestTarget[];
  /** What `workspace` and `targets` describe, if that is not the head. */
  readonly workingTree?: Snapshot;
}

export async function selectTests({
  comparison: all,
  workspace: given,
  targets,
  workingTree,
}: SelectionRequest): Promise<Selection> {
  const ignores = matcher(given.options.ignore);
  const inside = { ...all, changes: all.changes.filter(({ path }) => !ignores(path)) };
  const enclosing = await compareEnclosing(inside);
  const { comparison, warnings } = withOutsideChanges(inside, enclosing, given.projects);
  const { head, changes } = comparison;
  const projects = await currentProjects(given, workingTree ?? head);
  const workspace = { ...given, projects: projects.projects() };
  const narrowable = targets.filter((target) => target.kind === 'narrowable');
  const untracked = await diffUntracked({ comparison, enclosing, workspace, projects, targets });
  const nxCauseOf = await nxCauses(comparison, workspace, projects, untracked);
  const declarations = new Declarations(comparison, workspace, projects, nxCauseOf);

  const changedConfigOf = await configChanges(narrowable, comparison, workingTree ?? head);
  const byName = new Map(workspace.projects.map((project) => [project.name, project]));
  const runs = narrowable.flatMap((target) => {
    const project = byName.get(target.project)!;
    const declared = declarations.ofTarget(project, target.target, target.suites);
    return target.suites.map((described) => {
      const suite = { ...described, tests: described.tests.filter((test) => head.files.has(test)) };
      return {
        target,
        project,
        suite,
        whole: declared ?? changedConfigOf(suite),
      };
    });
  });

  const found = new Map<Suite, ReadonlyMap<string, Reason>>();
  const changedSymbols = new Set<string>();
  for (const language of changes.length > 0 || untracked.packages.any ? languages : []) {
    const suites = runs.filter(
      ({ target, suite, whole }) => target.language === language.name && !whole && suite.tests.length > 0,
    );
    if (suites.length === 0) continue;
    const result = await language.select!({ comparison, workspace, suites }, untracked);
    suites.forEach(({ suite }, index) => found.set(suite, result.selected[index]!));
    for (const symbol of result.changedSymbols) changedSymbols.add(symbol);
    warnings.push(...result.warnings);
  }

  const runsOf = new Map<TestTarget, typeof runs>();
  for (const run of runs) runsOf.set(run.target, [...(runsOf.get(run.target) ?? []), run]);
  const tests: SelectedTest[] = [];
  const verdicts = narrowable.map((each): TargetSelection => {
    const { project, target, runner, enforcesCoverage } = each;
    const reasons = new Map<string, Reason | undefined>();
    for (const { suite, whole } of runsOf.get(each) ?? []) {
      for (const test of suite.tests) {
        reasons.set(
          test,
          reasons.get(test) ?? whole ?? found.get(suite)?.get(test) ?? declarations.ofTest(test),
        );
      }
    }
    const suites = (runsOf.get(each) ?? []).map(({ suite }) => suite);
    selectSharers(suites, reasons, changes, projects);
    for (const [file, reason] of reasons) if (reason) tests.push({ file, project, target, reason });
    const files = [...reasons.keys()].sort();
    const [selected, skipped] = [
      files.filter((file) => reasons.get(file)),
      files.filter((file) => !reasons.get(file)),
    ];
    return { project, target, runner, enforcesCoverage, selected, skipped };
  });
  const order = ({ file, project, target }: SelectedTest): string => `${file}\0${project}\0${target}`;
  const origins = [
    ...untracked.locked.explained,
    ...tests.flatMap(({ reason }) => reason.chain[0]?.file ?? []),
  ];
  const above = origins.filter((path) => path.startsWith('../')).sort();
  const opaque = targets.filter((target) => target.kind === 'opaque');
  return {
    changedFiles: [...new Set([...above, ...changes.map(({ path }) => path)])],
    changedSymbols: [...changedSymbols].sort(),
    tests: tests.sort((a, b) => (order(a) < order(b) ? -1 : 1)),
    targets: verdicts,
    wholeTargets: affectedWholeTargets(opaque, comparison, declarations, projects, untracked.changesPackages),
    warnings,
  };
}

/** Nx's answer is cached, so the imports of the files edited since then are added to it. */
async function currentProjects(workspace: Workspace, snapshot: Snapshot): Promise<ProjectGraph> {
  const graph = new ProjectGraph(workspace.projects);
  for (const language of languages) {
    const paths = workspace.editedSinceComputed.filter((path) => languageOf(path) === language);
    const imports = paths.length > 0 ? await language.importsOf?.(snapshot, workspace, paths) : undefined;
    for (const [importer, imported] of imports ?? []) graph.connect(importer, imported);
  }
  return graph;
}
