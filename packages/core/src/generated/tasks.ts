import { posix } from 'node:path';
import { languageOf } from '../languages/registry';
import type { Difference, OutputChange } from '../model/packages';
import type { Project } from '../model/workspace';
import { isIncidental } from '../select/file-kinds';
import { matcher } from '../globs/globs';
import type { ProjectGraph } from '../select/project-graph';
import { redefining } from '../select/target-settings';
import { ChangedInputs } from '../select/task-inputs';
import { type GeneratorRequest, packageAt, type Regeneration, strayPackages, upgradeOf } from './generator';
import { commandOf, readCommand } from './script';
import { type Task, TaskGraph } from './task-graph';

/** How a task would now run differently. */
interface TaskChange {
  readonly cause: Difference;
  /** Its changes besides ordinary source: settings, data, tools, and the code that it runs itself. */
  readonly settings: readonly Difference[];
}

/** A changed task that runs before a test target. */
export interface ChangedPrerequisite {
  readonly id: string;
  readonly cause: Difference;
  /** Whether the tests can observe it only by loading or reading what it writes, which their code shows. */
  readonly isTraceable: boolean;
  readonly isBuild: boolean;
}

export interface TaskChanges {
  /** From the tasks that write into `node_modules`, whether or not a test target waits for them. */
  readonly regenerations: readonly Regeneration[];
  readonly outputs: readonly OutputChange[];
  before(project: Project, target: string): ChangedPrerequisite[];
}

const BUILD_NAME = /^(build|compile|bundle|package)([:-].*)?$/;
const BUILD_EXECUTOR = /:(tsc|swc|build|package|rollup|esbuild|webpack|ng-packagr.*)$/;
/** These only pass or fail, unless they declare that they write more than reports. */
const CHECK_NAME = /^(lint|eslint|typecheck|type-check|check-types|format|test)$/;
const REPORT = /(^|[/._-])(coverage|reports?|junit|results|eslintcache|tsbuildinfo)($|[/._-])/;
/** What this reads and writes is known from the schemas, more exactly than from a target's inputs. */
const PRISMA_ALONE = /^((npx|pnpm|yarn|bunx|exec) )*prisma generate[^&;|]*$/;
export const IN_NODE_MODULES = /(^|\/)node_modules(\/\*.*|\/?)$/;

/** Finds which of the tasks that run before the test targets, or that write into `node_modules`, have changed. */
export async function diffTasks(
  request: GeneratorRequest,
  projects: ProjectGraph,
  testTargets: readonly { readonly project: string; readonly target: string }[],
): Promise<TaskChanges> {
  const { comparison, workspace, locked } = request;
  const graph = new TaskGraph(projects);
  const tests = testTargets.flatMap(({ project, target }) =>
    projects.named([project]).flatMap((each) => graph.find(each, target) ?? []),
  );
  const installers = workspace.projects.flatMap((project) =>
    Object.keys(project.targets).flatMap((name) =>
      project.targets[name]?.outputs?.some(isInstalled) ? (graph.find(project, name) ?? []) : [],
    ),
  );
  const inputs = new ChangedInputs(comparison, projects, locked);
  const own = new Map<Task, TaskChange>();
  const tasks = new Set([...installers, ...[...tests, ...installers].flatMap(graph.before)]);
  for (const task of tasks) {
    const change = isInert(task) ? undefined : await changeOf(task, inputs, projects, request);
    if (change) own.set(task, change);
  }

  const regenerations: Regeneration[] = [];
  const outputs: OutputChange[] = [];
  for (const task of own.size > 0 ? tasks : []) {
    const change = own.get(task);
    const cause =
      change?.cause ??
      graph
        .before(task)
        .map((earlier) => own.get(earlier)?.cause)
        .find(Boolean);
    if (!cause || isInert(task)) continue;
    const { root } = task.project;
    const written = task.target.outputs ?? [];
    const unnamed = written.some((path) => IN_NODE_MODULES.test(path))
      ? strayPackages(comparison.head, [root])
      : [];
    const packages = [...written.flatMap((path) => packageAt(path) ?? []), ...unnamed];
    if (packages.length > 0) regenerations.push({ cause, packages, paths: [] });
    const build = isBuild(task) ? { folder: root, settings: change?.settings ?? [] } : undefined;
    outputs.push({ cause, build, paths: written.filter((path) => !isInstalled(path)).map(fixedPartOf) });
  }

  const rewritesTracked = new Set([...own.keys()].filter((task) => writesTrackedFiles(task, request)));
  const describe = (task: Task, tested: Project): ChangedPrerequisite[] => {
    const change = own.get(task);
    if (!change) return [];
    const written = task.target.outputs ?? [];
    const isNear = projects.reaches(tested, posix.join(task.project.root, 'project.json'));
    const isTraceable =
      (written.length > 0 && written.every(isInstalled)) ||
      (isNear &&
        !rewritesTracked.has(task) &&
        (isBuild(task) || (written.length > 0 && change.settings.length === 0)));
    const cause = change.settings[0] ?? change.cause;
    return [{ id: `${task.project.name}:${task.name}`, cause, isTraceable, isBuild: isBuild(task) }];
  };
  return {
    regenerations,
    outputs,
    before(project, target) {
      const task = own.size > 0 ? graph.find(project, target) : undefined;
      return (task ? graph.before(task) : []).flatMap((earlier) => describe(earlier, project));
    },
  };
}

export async function changeOf(
  task: Task,
  inputs: ChangedInputs,
  projects: ProjectGraph,
  { comparison, workspace, locked }: GeneratorRequest,
): Promise<TaskChange | undefined> {
  const { project, name, target } = task;
  const note = `changed, and the task ${project.name}:${name} uses it`;
  const paths = comparison.changes.map(({ path }) => path);
  const changed = inputs
    .all(project, target)
    .filter(({ file, isPicked }) => isPicked || !(isIncidental(file) || locked.explained.has(file)));

  // What a build finds under `src` is what it compiles, and not how.
  const isCompiled = (file: string): boolean =>
    isBuild(task) && languageOf(file) !== undefined && /(^|\/)src\//.test(file);
  const script =
    paths.every(isCompiled) && !locked.any
      ? undefined
      : await readCommand(
          comparison.head,
          workspace,
          commandOf(target),
          project.root,
          (file) => !isCompiled(file),
        );
  // Code that a build picks from elsewhere, such as its executor, says how it compiles.
  const isOrdinary = (file: string, isPicked: boolean): boolean =>
    languageOf(file) !== undefined && (!isPicked || (isBuild(task) && projects.reaches(project, file)));
  const files = [
    ...changed.filter(({ file, isPicked }) => !isOrdinary(file, isPicked)).map(({ file }) => file),
    ...paths.filter((path) => script?.files.has(path) && !isCompiled(path)),
    redefining(comparison, new Set(paths), project, name, workspace),
  ];
  const upgrade = inputs.upgrade(project, target) ?? (script && upgradeOf(script, project.root, locked));
  const settings = [
    ...files.flatMap((file) => (file ? [{ file, note }] : [])),
    ...(upgrade ? [upgrade] : []),
  ];
  const cause = settings[0] ?? (changed[0] && { file: changed[0].file, note });
  return cause && { cause, settings };
}

export function isBuild({ name, target }: Task): boolean {
  return BUILD_NAME.test(name) || BUILD_EXECUTOR.test(target.executor ?? '');
}

export function isInert({ name, project, target }: Task): boolean {
  const command = target.script ?? String(target.options.command);
  // The project itself may be named like a report.
  const isReport = (path: string): boolean =>
    REPORT.test(path.startsWith(`${project.root}/`) ? path.slice(project.root.length) : path);
  const isCheck = CHECK_NAME.test(name) && (target.outputs ?? []).every(isReport);
  return target.executor === 'nx:noop' || isCheck || PRISMA_ALONE.test(command);
}

function isInstalled(output: string): boolean {
  return packageAt(output) !== undefined || IN_NODE_MODULES.test(output);
}

/** The selection sees such files as they were committed, and the tests see them as the task leaves them. */
function writesTrackedFiles(task: Task, { comparison }: GeneratorRequest): boolean {
  // A compiler's glob, such as `**/*.js`, also matches files that it never writes.
  const outputs = (task.target.outputs ?? []).filter((path) => !isBuild(task) || fixedPartOf(path) === path);
  const isWritten = matcher(outputs);
  const folders = outputs.map((path) => fixedPartOf(path).replace(/^\.$/, ''));
  const isKept = (path: string): boolean => /\.git(keep|ignore)$/.test(path);
  return [...comparison.head.files.keys()].some(
    (path) => folders.some((folder) => path.startsWith(folder)) && isWritten(path) && !isKept(path),
  );
}

/** The folder that all matches of a glob are in. */
export function fixedPartOf(glob: string): string {
  return glob.replace(/\/?[^/]*[*{].*/, '') || '.';
}
