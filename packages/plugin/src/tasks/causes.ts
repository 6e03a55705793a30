import { type Project, type TargetId, type TargetSelection, type TestTarget } from '@nx-impact/core/model';
import { ProjectGraph } from '@nx-impact/core/select';
import { digestOfValue } from '@nx-impact/core/trace';
import { outsideContents } from '@nx-impact/core/snapshot';
import type { Analysis } from '../analysis/analyse';
import { linkFinder, type Link } from './links';
import { reselect } from './reselect';
import { taskName } from './task-id';

/** Why a task has tests to run. All of it has to be in the task's hash, or Nx may replay a pass from before it. */
export interface TaskCauses extends TargetId {
  /** Every changed file that may matter to one of the selected tests. */
  readonly files: readonly string[];
  readonly links: readonly Link[];
}

export interface Causes {
  /** By the path of a changed file, an id of its content. A removed file has none. */
  readonly contents: Readonly<Record<string, string>>;
  readonly tasks: readonly TaskCauses[];
}

/** Tasks for which the same changed files are unlikely to matter. */
interface Inquiry {
  readonly unlikely: ReadonlySet<string>;
  readonly targets: TestTarget[];
}

/** Each inquiry is a selection of its own. Beyond these, files are hashed unasked, which can only cost a cache hit. */
const MAX_INQUIRIES = 4;

/**
 * A test's reason names one changed file, though several may matter to it. Hashing every changed file would be safe,
 * but then an edit in one project would rerun the tests of all. So the files that are unlikely to matter to a task
 * are left out if they alone would select none of its tests.
 */
export async function causesOf(analysis: Analysis): Promise<Causes> {
  const { selection, comparison, targets } = analysis;
  const linksOf = linkFinder(analysis);
  const unlikelyFor = unlikelyFiles(analysis);
  const tasks = new Map<string, TaskCauses>();
  const inquiries = new Map<string, Inquiry>();
  const selectedIn = new Map(selection.targets.map((target) => [taskName(target), mayRun(target)]));

  for (const target of targets) {
    const id = { project: target.project, target: target.target };
    const selected = selectedIn.get(taskName(id));
    if (selected?.length === 0) continue;
    const links = linksOf(id);
    const files = selected ? selection.changedFiles : links.map(({ file }) => file);
    if (files.length > 0) tasks.set(taskName(id), { ...id, files, links });

    const unlikely = selected ? unlikelyFor(id) : [];
    const isSettled =
      unlikely.length === 0 || unlikely.every((path) => links.some(({ file }) => file === path));
    if (!selected || isSettled) continue;
    const key = unlikely.join('\0');
    const inquiry = inquiries.get(key) ?? { unlikely: new Set(unlikely), targets: [] };
    inquiries.set(key, inquiry);
    inquiry.targets.push(withOnly(selected, target));
  }

  for (const inquiry of [...inquiries.values()].slice(0, MAX_INQUIRIES))
    for (const task of await inquire(inquiry, analysis, tasks)) tasks.set(taskName(task), task);

  const contents = selection.changedFiles.flatMap((path) => {
    const entry = comparison.head.files.get(path);
    return entry ? [[path, `${entry.mode} ${entry.blob}`]] : [];
  });
  // Nx hashes nothing above a workspace in a subfolder, such as the repository's lockfile.
  const outside = await outsideContents(comparison);
  const withOutside = (task: TaskCauses): TaskCauses => ({
    ...task,
    files: [...new Set([...task.files, ...outside.keys()])],
  });
  const causes = {
    contents: Object.fromEntries([...contents, ...outside]),
    tasks: [...tasks.values()].map(withOutside),
  };
  return withObserved(causes, analysis);
}

/** Adds the changed files and the variables that only records connect with a task. */
function withObserved(causes: Causes, { selection, records }: Analysis): Causes {
  const contents = { ...causes.contents };
  const tasks = new Map(causes.tasks.map((task) => [taskName(task), task]));
  for (const { project, target, records: part } of selection.targets) {
    if (!records || !part?.observed.length) continue;
    const id = { project, target };
    const known = tasks.get(taskName(id)) ?? { ...id, files: [], links: [] };
    const files = part.observed.filter((name) => !name.startsWith('$'));
    // Each task may have another value.
    const variables = part.observed.filter((name) => name.startsWith('$'));
    const keyOf = (variable: string) => `${variable} in ${taskName(id)}`;
    for (const variable of variables) {
      const name = variable.slice(1);
      contents[keyOf(variable)] =
        digestOfValue(project, name, records.conditionsOf(id).environment[name]) ?? '';
    }
    tasks.set(taskName(id), {
      ...id,
      files: [...new Set([...known.files, ...files, ...variables.map(keyOf)])].sort(),
      links: [...known.links, ...files.map((file) => ({ file, tests: [] }))],
    });
  }
  return { contents, tasks: [...tasks.values()] };
}

/** A task's hash must not depend on which of its tests have passed on this machine. */
function mayRun({ selected, skipped, records }: TargetSelection): string[] {
  const proven = new Set(records?.skippedWithout ?? skipped);
  return [...selected, ...skipped.filter((file) => !proven.has(file))];
}

/** The causes of the inquiry's tasks: with the links that it finds, or without the files that select nothing. */
async function inquire(
  { unlikely, targets }: Inquiry,
  analysis: Analysis,
  known: ReadonlyMap<string, TaskCauses>,
): Promise<TaskCauses[]> {
  const workspace = { ...analysis.workspace, options: { ...analysis.workspace.options, alwaysRun: [] } };
  const answer = await reselect({ ...analysis, workspace }, targets, (path) => unlikely.has(path));
  const linksOf = linkFinder(answer);
  return answer.selection.targets.flatMap((verdict) => {
    const task = known.get(taskName(verdict));
    if (!task) return [];
    return verdict.selected.length > 0
      ? { ...task, links: [...task.links, ...linksOf(verdict)] }
      : { ...task, files: task.files.filter((path) => !unlikely.has(path)) };
  });
}

/** Prose, the tests of other projects, and whatever is outside a task's project and those that it depends on. */
function unlikelyFiles({ selection, workspace, targets }: Analysis): (task: TargetId) => string[] {
  const projects = new ProjectGraph(workspace.projects);
  const suites = targets.flatMap((target) => (target.kind === 'narrowable' ? target.suites : []));
  const tests = new Set(suites.flatMap((suite) => suite.tests));
  return ({ project }) => {
    const reached = reachedFrom(project, projects);
    return selection.changedFiles.filter((path) => {
      const owner = projects.projectOf(path);
      if (!owner || !reached.has(owner) || path.endsWith('.md')) return true;
      return owner.name !== project && tests.has(path);
    });
  };
}

/** A project and all that it depends on. */
export function reachedFrom(name: string, projects: ProjectGraph): Set<Project> {
  const reached = new Set(projects.named([name]));
  for (const { dependencies } of reached)
    for (const other of projects.named(dependencies)) reached.add(other);
  return reached;
}

function withOnly(selected: readonly string[], target: TestTarget): TestTarget {
  if (target.kind === 'opaque') return target;
  const kept = new Set(selected);
  const suites = target.suites.map((suite) => ({
    ...suite,
    tests: suite.tests.filter((test) => kept.has(test)),
  }));
  return { ...target, suites };
}
