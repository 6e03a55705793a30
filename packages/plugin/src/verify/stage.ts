import {
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { languageOf } from '@nx-impact/core/graph';
import { attempt, type Comparison, type Snapshot } from '@nx-impact/core/model';
import { changesBetween, git, openSnapshot } from '@nx-impact/core/snapshot';
import type { Both, Side } from '@nx-impact/core/verify';
import { withCommitCheckedOut } from '../scratch/commit';

/** Undefined for a path that holds no file. */
type Content = { readonly bytes: Buffer; readonly mode: number } | { readonly link: string } | undefined;

/** `old-code` is the old revision with the new one's tests. */
export type Arrangement = Side | 'old-code';

/**
 * A scratch checkout in which the two revisions take turns. Two checkouts would have two paths, and any function whose
 * result holds a path would seem to differ.
 */
export class Stage {
  private readonly onDisk = new Map<string, Content>();

  constructor(
    readonly root: string,
    private readonly contents: Map<string, Both<Content>>,
  ) {}

  arrange(arrangement: Arrangement): void {
    const wanted = Array.from(this.contents, ([path, { old, new: next }]) => {
      const isTest = path.endsWith('.snap') || (languageOf(path)?.isTest(path) ?? false);
      return [path, { old, new: next, 'old-code': isTest ? next : (old ?? next) }[arrangement]] as const;
    }).filter(([path, content]) => !this.onDisk.has(path) || this.onDisk.get(path) !== content);
    // All go first, the outer before the inner, so that nothing is changed through a link that only one revision has.
    for (const path of wanted.map(([each]) => each).sort())
      if (this.holdsFile(path)) rmSync(join(this.root, path));
    for (const [path, content] of wanted) {
      if (content && !this.isBehindLink(path)) write(join(this.root, path), content);
      this.onDisk.set(path, content);
    }
  }

  /** Some links in the copy lead to the user's own installation. */
  private isBehindLink(path: string): boolean {
    let folder = dirname(join(this.root, path));
    while (!attempt(() => lstatSync(folder))) folder = dirname(folder);
    return attempt(() => realpathSync.native(folder)) !== folder;
  }

  private holdsFile(path: string): boolean {
    return (
      !this.isBehindLink(path) && attempt(() => lstatSync(join(this.root, path)))?.isDirectory() === false
    );
  }

  /** From the next arrangement on, the file has these texts. */
  rewrite(path: string, texts: Both<string>): void {
    const contentOf = (text: string) => ({ bytes: Buffer.from(text), mode: 0o644 });
    this.contents.set(path, { old: contentOf(texts.old), new: contentOf(texts.new) });
  }
}

export async function withStage<Result>(
  { base, head }: Comparison,
  workingTree: Snapshot,
  work: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const { root } = workingTree;
  const commit = head.commit ?? (await git(root, ['rev-parse', 'HEAD'])).trim();
  const checkedOut = await openSnapshot(root, commit);
  const differingFrom = (snapshot: Snapshot) => [
    ...new Set([base, head].flatMap((each) => changesBetween(snapshot, each).map(({ path }) => path))),
  ];
  const paths = differingFrom(checkedOut);
  const folder = (await git(root, ['rev-parse', '--show-prefix'])).trim();
  const differing = differingFrom(workingTree).map((path) => folder + path);

  return withCommitCheckedOut({ root, commit, differing }, async (scratch) => {
    // Git writes each revision once, so that its filters and line endings apply.
    const contentsOf = async (snapshot: Snapshot) => {
      if (snapshot.commit)
        await git(scratch, ['read-tree', '--reset', '-u', '--no-recurse-submodules', snapshot.commit]);
      return paths.map((path) =>
        snapshot.files.has(path) ? contentAt(join(snapshot.commit ? scratch : root, path)) : undefined,
      );
    };
    const [old, next] = [await contentsOf(base), await contentsOf(head)];
    return work(
      new Stage(scratch, new Map(paths.map((path, index) => [path, { old: old[index], new: next[index] }]))),
    );
  });
}

function contentAt(path: string): Content {
  const stats = attempt(() => lstatSync(path));
  if (stats?.isSymbolicLink()) return { link: readlinkSync(path) };
  return stats?.isFile() ? { bytes: readFileSync(path), mode: stats.mode } : undefined;
}

function write(path: string, content: NonNullable<Content>): void {
  mkdirSync(dirname(path), { recursive: true });
  // The other revision may have had a folder here.
  rmSync(path, { recursive: true, force: true });
  if ('link' in content) symlinkSync(content.link, path);
  else writeFileSync(path, content.bytes, { mode: content.mode });
}
