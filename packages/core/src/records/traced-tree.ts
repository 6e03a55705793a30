import type { FileEntry, Snapshot } from '../model/snapshot';
import type { TaskTrace } from '../model/trace';
import { listCommit } from '../snapshot/commit-files';
import { changesBetween } from '../snapshot/compare';

/** The working tree as a task saw it, as far as that can be told. */
export interface TreeOfTask {
  /** A file that differs from the working tree's has no text here but its blob id. */
  readonly snapshot: Snapshot;
  /** The files that differ from the working tree's, or that changed while the task ran. */
  readonly differing: ReadonlySet<string>;
  /** The paths that git ignores, and that changed while the task ran. */
  readonly unsettled: ReadonlySet<string>;
}

/** The answer is undefined if this clone lacks the commit that the task ran on. */
export function treeFinder(workingTree: Snapshot): (trace: TaskTrace) => Promise<TreeOfTask | undefined> {
  const commits = new Map<string, Promise<Map<string, FileEntry> | undefined>>();
  const filesOf = (commit: string) => {
    const isId = /^[\da-f]{40,64}$/.test(commit);
    const listing =
      commits.get(commit) ??
      (isId ? listCommit(workingTree.root, commit).catch(() => undefined) : Promise.resolve(undefined));
    commits.set(commit, listing);
    return listing;
  };

  return async ({ tree: { commit, changes }, disturbed }) => {
    const committed = commit === undefined ? new Map() : await filesOf(commit);
    if (!committed) return undefined;
    const files = new Map<string, FileEntry>(committed);
    const put = (path: string, blob: string): void =>
      void files.set(path, { blob, mode: workingTree.files.get(path)?.mode ?? 'file' });
    for (const [path, blob] of Object.entries(changes)) {
      if (blob === null) files.delete(path);
      else put(path, blob);
    }
    const unsettled = new Set(disturbed.filter((path) => !files.has(path)));
    for (const path of disturbed) if (!unsettled.has(path)) put(path, 'disturbed');
    const snapshot = viewOf(files, workingTree);
    const differing = new Set(changesBetween(snapshot, workingTree).map(({ path }) => path));
    return { snapshot, differing, unsettled };
  };
}

/** A snapshot of other files, which reads only those that the working tree has too. */
export function viewOf(files: Snapshot['files'], workingTree: Snapshot): Snapshot {
  const read = (path: string): string | undefined => {
    const blob = files.get(path)?.blob;
    return blob !== undefined && blob === workingTree.files.get(path)?.blob ? workingTree.read(path) : blob;
  };
  const readAll = (paths: readonly string[]) =>
    new Map(paths.filter((path) => files.has(path)).map((path) => [path, read(path) ?? '']));
  return { root: workingTree.root, commit: undefined, files, read, readAll };
}
