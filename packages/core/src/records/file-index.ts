import { digestOf, shortened } from '../model/digest';
import { once } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import { countBelow } from '../model/sorted';

const RECURSIVE = '/**';

/** Answers for one revision what a test may ask of the disk. A file that the options ignore has always one answer. */
export class FileIndex {
  constructor(
    private readonly snapshot: Snapshot,
    readonly ignores: (path: string) => boolean,
  ) {}

  /** Sorted. */
  readonly paths = once(() => [...this.snapshot.files.keys()].filter((path) => !this.ignores(path)).sort());

  printOf(path: string): string {
    if (this.ignores(path)) return 'ignored';
    const entry = this.snapshot.files.get(path);
    if (!entry) return this.kindOf(path);
    return entry.mode === 'file' ? shortened(entry.blob) : `${entry.mode} ${shortened(entry.blob)}`;
  }

  printOfAll(paths: readonly string[]): string {
    return shortened(digestOf(paths.map((path) => [path, this.printOf(path)])));
  }

  kindOf(path: string): string {
    if (this.ignores(path)) return 'ignored';
    return this.snapshot.files.get(path)?.mode ?? (this.below(path).length > 0 ? 'folder' : 'absent');
  }

  below(folder: string): readonly string[] {
    const paths = this.paths();
    // The character after the slash is the digit zero.
    return isRoot(folder)
      ? paths
      : paths.slice(countBelow(paths, `${folder}/`), countBelow(paths, `${folder}0`));
  }

  /** The entries of a folder, to any depth if its path ends in `/**`. */
  namesIn(listed: string): string[] {
    const isDeep = listed.endsWith(RECURSIVE);
    const folder = isDeep ? listed.slice(0, -RECURSIVE.length) : listed;
    const names = this.below(folder).map((path) => path.slice(isRoot(folder) ? 0 : folder.length + 1));
    return isDeep ? names : [...new Set(names.map((name) => name.replace(/\/.*/s, '/')))];
  }
}

function isRoot(folder: string): boolean {
  return folder === '.' || folder === '';
}
