import { existsSync, lstatSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { attempt } from '../model/attempt';
import { cacheFolder } from '../model/installation';
import type { Snapshot } from '../model/snapshot';
import { changesBetween } from '../snapshot/compare';
import { git } from '../snapshot/git';
import { openSnapshot } from '../snapshot/open';
import { watchConfigFolders, type FolderWatch } from './folder-watch';

/** What may have differed from the snapshot at any moment while another process read the disk. */
export interface Disturbance {
  /** Whether it concerns one of these files or folders. They need not exist, or be known to git. */
  touches(paths: Iterable<string>): boolean;
  /** Whether it concerns any file that git lists, or any folder that holds one. */
  touchesAnything(): boolean;
}

/** The time on the disk's clock during which another process read, and what was watched in that time. */
interface Reading {
  readonly root: string;
  readonly start: number;
  readonly end: number;
  readonly watched: FolderWatch['names'];
}

const EVERYTHING: Disturbance = { touches: () => true, touchesAnything: () => true };

/**
 * Runs `read`, which has another process look at the working tree. Its answer may be stored under a key that was made
 * from the snapshot only as far as nothing was disturbed. Times of change show an edit even after it is undone.
 */
export async function observeDisturbance<Answer>(
  workingTree: Snapshot,
  read: () => Promise<Answer>,
): Promise<{ answer: Answer; disturbance: Disturbance }> {
  const { root } = workingTree;
  const watch = watchConfigFolders(workingTree);
  try {
    const start = timeOnDisk(root);
    const answer = await read();
    const end = timeOnDisk(root);
    if (start === undefined || end === undefined) return { answer, disturbance: EVERYTHING };
    // Git fails on a file that vanishes while it looks. The watch's last events arrive meanwhile.
    const reading = { root, start, end, watched: watch.names };
    return { answer, disturbance: await disturbanceOf(reading, workingTree).catch(() => EVERYTHING) };
  } finally {
    watch.stop();
  }
}

async function disturbanceOf(reading: Reading, workingTree: Snapshot): Promise<Disturbance> {
  const { root } = workingTree;
  const [now, index] = await Promise.all([
    openSnapshot(root),
    git(root, ['rev-parse', '--git-path', 'index']),
  ]);
  // Every checkout, stash, reset and merge rewrites the index.
  if (wasDisturbed(resolve(root, index.trim()), reading)) return EVERYTHING;

  // These may have changed before the reading began, but after the snapshot was taken.
  const differing = withFolders(changesBetween(workingTree, now).map(({ path }) => path));
  const verdicts = new Map<string, boolean>();
  const isTouched = (path: string) => {
    const verdict = verdicts.get(path) ?? (differing.has(path) || wasDisturbed(resolve(root, path), reading));
    verdicts.set(path, verdict);
    return verdict;
  };
  const touches = (paths: Iterable<string>) => [...paths].some(isTouched);
  return { touches, touchesAnything: () => touches(withFolders(workingTree.files.keys())) };
}

function wasDisturbed(path: string, reading: Reading): boolean {
  const { root, start, end, watched } = reading;
  const stats = attempt(() => statSync(path));
  const isInside = path.startsWith(root + sep);
  // A file that came and went shows only in the time of its folder.
  if (!stats) return isInside && wasDisturbed(dirname(path), reading);

  const linkChangedAt = attempt(() => lstatSync(path).ctimeMs) ?? Infinity;
  if (Math.max(stats.ctimeMs, linkChangedAt) <= start) return false;
  if (!stats.isDirectory()) return true;
  const names = watched.get(path);
  if (!names || stats.ctimeMs > end) return isInside || path === root;
  // A file that came and stayed is judged by its own path.
  return [...names].some((name) => !existsSync(resolve(path, name)));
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
