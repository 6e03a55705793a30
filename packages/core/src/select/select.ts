import { diffUntracked } from '../generated/untracked';
import { languageOf, languages } from '../languages/registry';
import type { DecidedTest, SelectedTest, Selection, TargetSelection } from '../model/selection';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { NarrowableTarget, TargetId, TestTarget } from '../model/test-target';
import type { Project, Workspace } from '../model/workspace';
import { compareEnclosing } from '../snapshot/enclosing';
import { askLanguages, observersIn, type SuiteRun } from './ask-languages';
import type { RecordOptions } from './ask-records';
import { configChanges } from './configs';
import { decide } from './decide';
import { Declarations } from './declared';
import { endToEndReason } from './end-to-end';
import { enlist } from './enlist';
import { evidenceFor } from './evidence';
import { matcher } from '../globs/globs';
import { nxCauses } from './nx-causes';
import { withOutsideChanges } from './outside';
import { ProjectGraph } from './project-graph';
import { affectedWholeTargets, affectingChanges } from './whole-targets';
import type { Weighed } from './with-records';

export interface SelectionRequest {
  readonly comparison: Comparison;
  readonly workspace: Workspace;
  readonly targets: readonly TestTarget[];
  /** What `workspace` and `targets` describe, if that is not the head. */
  readonly workingTree?: Snapshot;
  /** Without these, the answer is the static one. */
  readonly records?: RecordOptions | undefined;
}

export interface Judgement {
  readonly selection: Selection;
  /** Every test of every narrowable target, with the reason for a skip too. */
  readonly decisions: readonly DecidedTest[];
}

export async function selectTests(request: SelectionRequest): Promise<Selection> {
  return (await judgeTests(request)).selection;
}

/** Gathers the evidence about each test file, and has `decide` judge it. */
export async function judgeTests({
  comparison: all,
  workspace: given,
  targets,
  workingTree,
  records,
}: SelectionRequest): Promise<Judgement> {
  const ignores = matcher(given.options.ignore);
  const inside = { ...all, changes: all.changes.filter(({ path }) => !ignores(path)) };
  const enclosing = await compareEnclosing(inside);
  const { comparison, warnings } = withOutsideChanges(inside, enclosing, given.projects);
  const { head, changes } = comparison;
  const projects = await currentProjects(given, workingTree ?? head);
  const workspace = { ...given, projects: projects.projects() };
  const narrowable = targets.filter((target) => target.kind === 'narrowable');
  const started = narrowable.flatMap((target) => (target.through ?? []).map((id) => ({ ...target, ...id })));
  const untracked = await diffUntracked({
    comparison,
    enclosing,
    workspace,
    projects,
    targets: [...targets, ...started],
  });
  const nxCauseOf = await nxCauses(comparison, workspace, projects, untracked);
  const declarations = new Declarations(comparison, workspace, projects, nxCauseOf);

  const changedConfigOf = await configChanges(narrowable, comparison, workingTree ?? head);
  const affecting = affectingChanges(comparison, declarations, projects, untracked.changesPackages);
  const byName = new Map(workspace.projects.map((project) => [project.name, project]));
  const ownerOf = (task: TargetId): Project => {
    const project = byName.get(task.project);
    if (!project)
      throw new Error(`The workspace has no project ${task.project}, whose target was described.`);
    return project;
  };
  const runsOf = (target: NarrowableTarget): SuiteRun[] => {
    // A target that starts others runs under the definitions of them all.
    const tasks = [target, ...(target.through ?? [])];
    const project = ownerOf(tasks.at(-1) ?? target);
    const declared = tasks
      .map((task) => declarations.ofTarget(ownerOf(task), task.target, target.suites))
      .find(Boolean);
    return target.suites.map((described) => {
      const suite = { ...described, tests: described.tests.filter((test) => head.files.has(test)) };
      const { endToEnd, configFiles } = suite;
      const affected = endToEnd && affecting(target, configFiles);
      const unproven = affected && endToEndReason(endToEnd, affected.file);
      return { target, project, suite, whole: unproven ?? declared ?? changedConfigOf(suite) };
    });
  };
  const byTarget = narrowable.map((target) => ({ target, runs: runsOf(target) }));
  const allRuns = byTarget.flatMap(({ runs }) => runs);
  const open = allRuns.filter(({ whole }) => !whole);
  const findings = await askLanguages(open, comparison, workspace, untracked);
  const observers = observersIn(findings);
  const witnesses = enlist(findings, {
    runsAnyway: (run, test) => observers.get(run)?.has(test) === true,
    mayBeChosen: () => true,
    hasPassedWith: () => false,
  });

  const changedFiles = changes.map(({ path }) => path);
  const changedSymbols = [...new Set(findings.flatMap(({ result }) => result.changedSymbols))].sort();
  const explainedAbove = [...untracked.locked.explained].filter(isAboveWorkspace).sort();
  const changed = { files: [...explainedAbove, ...changedFiles], symbols: changedSymbols };
  const sources = { observers, witnesses, declarations, changes, projects, changed };
  let weighed: Weighed[] = byTarget.map((each) => ({ ...each, evidence: evidenceFor(each.runs, sources) }));
  if (records) {
    const inquiry = {
      options: records,
      asSealed: given,
      comparison,
      workingTree: workingTree ?? head,
      workspace,
      untracked,
    };
    weighed = await (await import('./with-records')).withRecords(weighed, findings, sources, inquiry);
  }
  const decided = weighed.map(({ target, evidence, records: part }) => {
    const id = { project: target.project, target: target.target };
    const tests = Array.from(evidence, ([file, each]) => ({
      file,
      ...id,
      decision: decide(each),
      ...(each.record && { record: each.record }),
    }));
    return { target, tests, part };
  });

  const decisions = decided.flatMap(({ tests }) => tests);
  const tests = selectedAmong(decisions);
  const origins = tests.flatMap(({ reason }) => reason.chain[0]?.file ?? []);
  const above = [...explainedAbove, ...origins.filter(isAboveWorkspace)].sort();
  const opaque = targets.filter((target) => target.kind === 'opaque');
  const selection = {
    changedFiles: [...new Set([...above, ...changedFiles])],
    changedSymbols,
    tests,
    targets: decided.map(({ target, tests, part }) => ({
      ...summaryOf(target, tests),
      ...(part && { records: part }),
    })),
    wholeTargets: affectedWholeTargets(opaque, affecting),
    warnings: [...warnings, ...findings.flatMap(({ result }) => result.warnings)],
  };
  return { selection, decisions };
}

function isAboveWorkspace(path: string): boolean {
  return path.startsWith('../');
}

function selectedAmong(decisions: readonly DecidedTest[]): SelectedTest[] {
  const order = ({ file, project, target }: SelectedTest): string => `${file}\0${project}\0${target}`;
  return decisions
    .flatMap(({ decision, file, project, target }) =>
      decision.runs ? [{ file, project, target, reason: decision.reason }] : [],
    )
    .sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

function summaryOf(
  { project, target, runner, enforcesCoverage }: NarrowableTarget,
  tests: readonly DecidedTest[],
): TargetSelection {
  const filesWhere = (runs: boolean): string[] =>
    tests
      .filter(({ decision }) => decision.runs === runs)
      .map(({ file }) => file)
      .sort();
  return {
    project,
    target,
    runner,
    enforcesCoverage,
    selected: filesWhere(true),
    skipped: filesWhere(false),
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
