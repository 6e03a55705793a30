import { createHash } from 'node:crypto';
import { documentCache } from '../../../cache/documents';
import { isStored } from '../../../facts/load';
import type { FileEntry, Snapshot } from '../../../model/snapshot';
import { parserVersion } from '../../parser-version';
import { isSource } from '../extensions';
import { isBundlerConfig } from '../resolve/bundler-entries';
import type { Disk, Journal } from '../resolve/disk';
import type { Closure, Neighbours } from './closure';

/** A file is given by its place in the snapshot's list. */
type Row = readonly [file: number, blob: string, openEnded: 0 | 1, imported: number[], named: number[]];

interface Stored {
  readonly journal: Journal;
  /** For each group of suites. */
  readonly rows: readonly (readonly Row[])[];
}

/** The place of a path that is not in the snapshot. A row cannot name such a path, so it is not stored. */
const UNLISTED = -1;
const DOCUMENTS = 4;
/** Up to this many files are resolved again each time, which costs less than writing the index. */
const MAX_STALE = 40;

/** Whether an edit to the file can change no other file's neighbours. A bundler's config says what its output stands for. */
export function isPlainSource(path: string, mode: FileEntry['mode'] | undefined): boolean {
  return mode === 'file' && isSource(path) && !isBundlerConfig(path);
}

/**
 * Where each source file leads, as an earlier command found it. That spares decoding and resolving the files that an
 * edit cannot concern. The index holds while the list of files, all files but the sources, `settings` and every answer
 * that the disk gave are the same. A row holds while its file is.
 */
export class ImportIndex {
  private readonly paths: readonly string[];
  private readonly key: string;
  private readonly stored: Stored | undefined;
  private readonly cache;
  private stale = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly disk: Disk,
    settings: unknown,
  ) {
    this.paths = [...snapshot.files.keys()];
    let listing = JSON.stringify([parserVersion(), settings]);
    snapshot.files.forEach(({ blob, mode }, path) => {
      listing += isPlainSource(path, mode) ? `\0${path}` : `\0${path}\0\0${mode}${blob}`;
    });
    this.key = createHash('sha1').update(listing).digest('hex');
    this.cache = documentCache<Stored>(snapshot.root, 'imports', DOCUMENTS);
    const stored = this.cache.read(this.key);
    this.stored = stored && disk.confirms(stored.journal) ? stored : undefined;
  }

  /** Looks up the files of one group. */
  reader(group: number): (file: string) => Neighbours | undefined {
    const rows = new Map(this.stored?.rows[group]?.map((row) => [this.pathAt(row[0]), row]));
    return (file) => {
      const row = rows.get(file);
      if (row) {
        const [, blob, openEnded, imported, named] = row;
        if (blob === this.snapshot.files.get(file)?.blob)
          return {
            openEnded: openEnded === 1,
            imported: imported.map(this.pathAt),
            named: named.map(this.pathAt),
          };
      }
      if (isSource(file)) this.stale++;
      return undefined;
    };
  }

  /** `isParsed` is false for a file whose analysis failed, which the next command may manage. */
  update(closures: readonly Closure[], isParsed: (file: string) => boolean): void {
    if (this.stale <= MAX_STALE || this.snapshot.outdated?.size) return;
    const places = new Map(this.paths.map((path, index) => [path, index]));
    const placeOf = (path: string): number => places.get(path) ?? UNLISTED;
    const rows = closures.map((closure) =>
      [...closure].flatMap(([file, neighbours]): Row[] => {
        const entry = this.snapshot.files.get(file);
        const imported = neighbours.imported.map(placeOf);
        const named = neighbours.named.map(placeOf);
        if (!entry || imported.includes(UNLISTED) || named.includes(UNLISTED)) return [];
        if (!isParsed(file) || !isStored(this.snapshot, file)) return [];
        return [[placeOf(file), entry.blob, neighbours.openEnded ? 1 : 0, imported, named]];
      }),
    );
    this.cache.write(this.key, { journal: this.disk.journal(), rows });
  }

  /** The list of paths is part of the index's key, so a stored place is always in it. */
  private readonly pathAt = (place: number): string => {
    const path = this.paths[place];
    if (path === undefined)
      throw new Error(`The index of imports names file ${place}, which does not exist.`);
    return path;
  };
}
