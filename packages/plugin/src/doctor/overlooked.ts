// Finds the tests that Nx would leave out after some change, before anyone makes it.
import type { ProjectGraph } from '@nx/devkit';
import type { Comparison, Snapshot, TargetId, TestTarget, Workspace } from '@nx-impact/core/model';
import { matcher } from '@nx-impact/core/globs';
import { judgeTests } from '@nx-impact/core/select';
import { openSnapshot } from '@nx-impact/core/snapshot';
import type { Advice } from '@nx-impact/runners/narrowing';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { recordOptions } from '../analysis/analyse';
import { closureOf } from '../tasks/inputs';
import { nxMajorVersion } from '../tasks/installed-nx';
import { isDefinition, linkFinder, type Link } from '../tasks/links';
import { adviceOn, coveringGlob } from '../tasks/mend';
import { viewOf, type NxView } from '../tasks/nx-view';
import { taskName } from '../tasks/task-id';
import { askNx } from '../workspace/ask-nx';

/** Nx judges a change to these by what differs in them. */
const JUDGED_BY_NX =
  /^(tsconfig(\.base)?\.json|(package|pnpm)-lock\.\w+|(yarn|bun)\.lockb?|npm-shrinkwrap\.json)$/;
/** A selection shows one link for each test, so it is repeated without the files that it has found. */
const MAX_ROUNDS = 8;

export interface Surroundings {
  readonly workspace: Workspace;
  readonly workingTree: Snapshot;
  readonly view: NxView;
}

/** For `init`. Runs in a child process. */
export async function adviceOnOverlooked({ root }: { readonly root: string }): Promise<Advice[]> {
  const [workingTree, { workspace, source }] = await Promise.all([
    openSnapshot(root),
    askNx(root, { withSource: true }),
  ]);
  if (!source) return [];
  const view = viewOf(source.graph, source.nxJson, workspace);
  const advice = await overlookedAdvice(await loadTestTargets(workspace, workingTree), {
    workspace,
    workingTree,
    view,
  });
  return [...advice.values()];
}

/** By the name of a task: which of its tests depend on files whose change does not start it. */
export async function overlookedAdvice(
  targets: readonly TestTarget[],
  surroundings: Surroundings,
): Promise<Map<string, Advice>> {
  const advice = new Map<string, Advice>();
  for (const target of targets) {
    const links = await linksUnknownToNx(target, surroundings);
    if (links.length > 0) advice.set(taskName(target), adviceOn(target, links, surroundings.view));
  }
  return advice;
}

/** Selects as if every file had changed for which Nx would not start the task. */
async function linksUnknownToNx(
  target: TestTarget,
  { workspace: given, workingTree, view }: Surroundings,
): Promise<Link[]> {
  const projects = given.projects.map((project) => ({ ...project, implicitDependencies: [] }));
  const workspace = { ...given, projects };
  const starts = startTest(target, given, view);
  // A link that changes selects whole targets on suspicion, which would hide what their tests really use.
  const plain = [...workingTree.files].filter(([, { mode }]) => mode === 'file' || mode === 'executable');
  let candidates = plain
    .map(([path]) => path)
    .filter((path) => !JUDGED_BY_NX.test(path) && !isDefinition(path) && !starts(path))
    .sort();

  const records = recordOptions(workspace, workingTree);
  const links: Link[] = [];
  const add = (found: readonly Link[]) => {
    links.push(...found);
    const isCovered = matcher([...new Set(found.map(({ file }) => coveringGlob(target, file, view)))]);
    candidates = candidates.filter((path) => !isCovered(path));
  };
  // A config selects all of its tests, and would take up a round of its own.
  add(configLinks(target, new Set(candidates)));
  for (let round = 0; round < MAX_ROUNDS && candidates.length > 0; round++) {
    const changes = candidates.map((path) => ({ path, kind: 'declared' as const }));
    const comparison: Comparison = { base: workingTree, head: workingTree, changes };
    const request = { comparison, workspace, targets: [target], records };
    const found = linkFinder({ ...request, ...(await judgeTests(request)) })(target);
    if (found.length === 0) break;
    add(found);
  }
  return links;
}

function configLinks(target: TestTarget, candidates: ReadonlySet<string>): Link[] {
  const suites = target.kind === 'narrowable' ? target.suites.filter(({ tests }) => tests.length > 0) : [];
  return suites.flatMap(({ configFiles, tests }) =>
    configFiles
      .filter((file) => candidates.has(file) && !isDefinition(file))
      .map((file) => ({ file, tests, isSetting: true })),
  );
}

/** Whether Nx starts the task when a file changes. Where that is not sure, it is taken to. */
function startTest(task: TargetId, { root, projects }: Workspace, view: NxView): (file: string) => boolean {
  const { graph, nxJson, isInput, isHidden, ownerOf } = view;
  const closure = closureOf(task.project, graph);
  const isLegacy =
    nxMajorVersion(root) < 24 || Boolean((nxJson.affected as { legacy?: boolean } | undefined)?.legacy);
  const judgesProjects = isLegacy || hasUnreadInputs(task, graph);
  const targets = projects
    .filter(({ name }) => closure.has(name))
    .flatMap((project) => Object.values(project.targets));
  const isShared = matcher([...new Set(targets.flatMap(({ workspaceInputs }) => workspaceInputs))]);
  return (file) => {
    if (isHidden(file)) return false;
    return (
      isInput(task, file) || isShared(file) || (judgesProjects && closure.has(ownerOf(file)?.name ?? ''))
    );
  };
}

/** These forms bring in files of other projects, and `isInput` does not read them. */
function hasUnreadInputs({ project, target }: TargetId, graph: ProjectGraph): boolean {
  const inputs = graph.nodes[project]?.data.targets?.[target]?.inputs ?? [];
  const keys = inputs.flatMap((input) => (typeof input === 'object' ? Object.keys(input) : []));
  return keys.some((key) => ['dependencies', 'projects', 'dependentTasksOutputFiles'].includes(key));
}
