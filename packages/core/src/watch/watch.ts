import { relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { UserError } from '../model/error';
import type { Snapshot } from '../model/snapshot';
import { changesBetween } from '../snapshot/compare';
import { git, records } from '../snapshot/git';
import { openSnapshot } from '../snapshot/open';

/** An editor's save, or a checkout, is a burst of events. */
const SETTLE_MS = 100;

/** The working tree now, and again whenever its content differs. Saves during the caller's work are not lost. */
export async function* watchWorkingTree(
  root: string,
  warn: (message: string) => void,
): AsyncGenerator<{ snapshot: Snapshot; changed: readonly string[] }> {
  let ignored = await ignoredPaths(root);
  const watcher = watch(root, {
    ignoreInitial: true,
    followSymlinks: false,
    ignored: (path) => {
      const inside = relative(root, path).replaceAll(sep, '/');
      return /(^|\/)(\.git|\.nx|node_modules)(\/|$)/.test(inside) || ignored.has(inside);
    },
  });
  let wake = () => {};
  const nextEvent = () => new Promise<void>((resolve) => (wake = resolve));
  watcher.on('all', () => wake()).on('error', (error) => warn(`Some saves may go unnoticed: ${error}`));
  try {
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    let previous: Snapshot | undefined;
    for (;;) {
      const event = nextEvent();
      const snapshot = await openSnapshot(root).catch((error) => {
        // A file may vanish between git's listing and its reading it, and that is an event too.
        if (!previous || !(error instanceof UserError)) throw error;
        warn(error.message);
        return previous;
      });
      const changed = previous
        ? changesBetween(previous, snapshot).map(({ path }) => path)
        : [...snapshot.files.keys()];
      if (previous && changed.some((path) => path.endsWith('.gitignore'))) {
        const before = ignored;
        ignored = await ignoredPaths(root);
        watcher.add([...before].filter((path) => !ignored.has(path)).map((path) => root + sep + path));
      }
      previous = snapshot;
      if (changed.length > 0) yield { snapshot, changed };
      await event;
      await sleep(SETTLE_MS);
    }
  } finally {
    await watcher.close();
  }
}

/** Only what a rule matches: a folder that merely holds nothing else may get a source file later. */
async function ignoredPaths(root: string): Promise<Set<string>> {
  const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
  const listed = records(await git(root, args));
  const holdsNext = (path: string, i: number) => path.endsWith('/') && listed[i + 1]?.startsWith(path);
  return new Set(listed.filter((path, i) => !holdsNext(path, i)).map((path) => path.replace(/\/$/, '')));
}
