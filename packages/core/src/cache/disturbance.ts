import { lstatSync, mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { attempt } from '../model/attempt';
import { cacheFolder } from '../model/installation';
import type { Snapshot } from '../model/snapshot';
import { changesBetween } from '../snapshot/compare';
import { git } from '../snapshot/git';
import { openSnapshot } from '../snapshot/open';

/** What may have differed from the snapshot at any moment while another process read the disk. */
export interface Disturbance {
  /** Whether it concerns one of these files or folders. They need not exist, or be known to git. */
  touches(paths: Iterable<string>): boolean;
  /** Whether it concerns any file that git lists, or any folder that holds one. */
  touchesAnything(): boolean;
}

const EVERYTHING: Disturbance = { touches: () => true, touchesAnything: () => true };
/** Vite and its like load a config through a temporary file beside it. Jest and ESLint do not. */
const BUNDLED_CONFIG = /^(?!jest|eslint)(vite|.*config).*\.[cm]?[jt]s$/;

/**
 * Runs `read`, which has another process look at the working tree. Its answer may be stored under a key that was made
 * from the snapshot only as far as nothing was disturbed. Times of change show an edit even after it is undone.
 */
export async function observeDisturbance<Answer>(
  workingTree: Snapshot,
  read: () => Promise<Answer>,
): Promise<{ answer: Answer; disturbance: Disturbance }> {
  const start = timeOnDisk(workingTree.root);
  const answer = await read();
  // Git fails on a file that vanishes while it looks.
  const disturbance =
    start === undefined ? EVERYTHING : await disturbanceSince(start, workingTree).catch(() => EVERYTHING);
  return { answer, disturbance };
}

async function disturbanceSince(start: number, workingTree: Snapshot): Promise<Disturbance> {
  const { root } = workingTree;
  const [now, index] = await Promise.all([
    openSnapshot(root),
    git(root, ['rev-parse', '--git-path', 'index']),
  ]);
  // Every checkout, stash, reset and merge rewrites the index.
  if (wasDisturbed(root, resolve(root, index.trim()), start)) return EVERYTHING;

  // These may have changed before the reading began, but after the snapshot was taken.
  const differing = withFolders(changesBetween(workingTree, now).map(({ path }) => path));
  const verdicts = new Map<string, boolean>();
  const isTouched = (path: string) => {
    const verdict =
      verdicts.get(path) ?? (differing.has(path) || wasDisturbed(root, resolve(root, path), start));
    verdicts.set(path, verdict);
    return verdict;
  };
  const touches = (paths: Iterable<string>) => [...paths].some(isTouched);
  return { touches, touchesAnything: () => touches(withFolders(workingTree.files.keys())) };
}

function wasDisturbed(root: string, path: string, start: number): boolean {
  const stats = attempt(() => statSync(path));
  const isInside = path.startsWith(root + sep);
  // A file that came and went shows only in the time of its folder.
  if (!stats) return isInside && wasDisturbed(root, dirname(path), start);

  const linkChangedAt = attempt(() => lstatSync(path).ctimeMs) ?? Infinity;
  if (Math.max(stats.ctimeMs, linkChangedAt) <= start) return false;
  if (!stats.isDirectory()) return true;
  const isScratchFolder = attempt(() => readdirSync(path).some((name) => BUNDLED_CONFIG.test(name)));
  return (isInside || path === root) && !isScratchFolder;
}

function withFolders(files: Iterable<string>): Set<string> {
  const paths = new Set<string>();
  for (const file of files) {
    paths.add('.').add(file);
    for (let end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1))
      paths.add(file.slice(0, end));
  }
  return paths;
}

/** The file system has a clock of its own, which is coarser than ours and may be another machine's. */
function timeOnDisk(root: string): number | undefined {
  const folder = cacheFolder(root);
  return attempt(() => {
    mkdirSync(folder, { recursive: true });
    utimesSync(folder, new Date(), new Date());
    return statSync(folder).ctimeMs;
  });
}
