// A report of coverage follows from what each test covered, and from the text of the files that it is about. Nx's hash
// of the task also has all that the project depends on, so it changes far more often than the report does.
import { posix } from 'node:path';
import { attempt, digestOf, type NarrowableTarget, type Snapshot } from '@nx-impact/core/model';
import { lockReaders, type ProjectGraph } from '@nx-impact/core/select';
import { keyOfPath, printOfPath } from '@nx-impact/core/trace';
import { taskName } from '../tasks/task-id';

interface Tree {
  readonly root: string;
  readonly files: Snapshot['files'];
  /** The other files on the disk. Coverage counts generated code whether or not git ignores it. */
  readonly unlisted: readonly string[];
  readonly projects: ProjectGraph;
}

/** Releases edit these. They hold no code, and where they bear on how a test runs, they void its record. */
const WITHOUT_CODE = /(^|\/)(package\.json|(README|CHANGELOG)\.md)$/;
const CODE = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** Builds, caches, and the scripts of a report in HTML. */
const BY_PRODUCT = /(^|\/)(dist\/|\.[^/]+\/|(block-navigation|prettify|sorter)\.js$)/;

/**
 * Equal for two runs of a target only if their reports are. `runOf` names the run that a test's coverage was measured
 * in, by the salt of its trace. That stands for the configs too, since a record holds only under those that it was
 * made with. Undefined if the coverage of some test is unknown, or if any file may be covered.
 */
export function reportKey(
  target: NarrowableTarget,
  runOf: (test: string) => string | undefined,
  { root, files, unlisted, projects }: Tree,
): string | undefined {
  const { suites } = target;
  if (suites.some(({ coverageFolders }) => !coverageFolders)) return undefined;
  const runs = suites.flatMap(({ tests, modules }) =>
    tests.map((test) => [test, runOf(test) ?? (modules?.typeTests.includes(test) ? 'types' : undefined)]),
  );
  if (runs.some(([, run]) => run === undefined)) return undefined;

  const covered = suites.flatMap(({ coverageFolders = [] }) => coverageFolders);
  const folders = [...covered, ...rootsLeadingBack(target, covered, projects)];
  const matters = (path: string) =>
    lockReaders.has(path) || (folders.some((folder) => holds(folder, path)) && !WITHOUT_CODE.test(path));
  const contents = [...files.keys()].filter(matters).sort();
  const generated = unlisted.filter((path) => matters(path) && CODE.test(path) && !BY_PRODUCT.test(path));
  return digestOf([
    taskName(target),
    runs,
    contents.map((path) => [path, files.get(path)?.blob]),
    generated.map((path) => [path, attempt(() => printOfPath(root, keyOfPath('read', path)))]),
  ]);
}

/** Whether a path is the folder, or lies in it. */
export function holds(folder: string, path: string): boolean {
  return folder === '.' || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

/** A project that imports covered code in turn decides which of that code loads, even where no test can tell. */
function rootsLeadingBack({ project }: NarrowableTarget, covered: readonly string[], graph: ProjectGraph) {
  const owners = covered.map((folder) => graph.projectOf(posix.join(folder, 'package.json')));
  const reached = graph.named([project]).flatMap((own) => [...graph.closureOf(own)]);
  const inside = reached.filter(
    (other) => owners.includes(other) || covered.some((folder) => holds(folder, other.root)),
  );
  return reached
    .filter((other) => inside.some((each) => graph.closureOf(other).has(each)))
    .map(({ root }) => root);
}
