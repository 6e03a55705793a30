import { createHash } from 'node:crypto';
import { documentCache } from '../../../cache/documents';
import { isStored } from '../../../facts/load';
import type { Snapshot } from '../../../model/snapshot';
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

const DOCUMENTS = 4;
/** Up to this many files are resolved again each time, which costs less than writing the index. */
const MAX_STALE = 40;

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
      // A bundler's config decides which sources its output stands for.
      const isPlainSource = mode === 'file' && isSource(path) && !isBundlerConfig(path);
      listing += isPlainSource ? `\0${path}` : `\0${path}\0\0${mode}${blob}`;
    });
    this.key = createHash('sha1').update(listing).digest('hex');
    this.cache = documentCache<Stored>(snapshot.root, 'imports', DOCUMENTS);
    const stored = this.cache.read(this.key);
    this.stored = stored && disk.confirms(stored.journal) ? stored : undefined;
  }

  /** Looks up the files of one group. */
  reader(group: number): (file: string) => Neighbours | undefined {
    const pathAt = (index: number): string => this.paths[index]!;
    const rows = new Map(this.stored?.rows[group]?.map((row) => [pathAt(row[0]), row]));
    return (file) => {
      const row = rows.get(file);
      if (row && row[1] === this.snapshot.files.get(file)?.blob)
        return { openEnded: row[2] === 1, imported: row[3].map(pathAt), named: row[4].map(pathAt) };
      if (isSource(file)) this.stale++;
      return undefined;
    };
  }

  /** `isParsed` is false for a file whose analysis failed, which the next command may manage. */
  update(closures: readonly Closure[], isParsed: (file: string) => boolean): void {
    if (this.stale <= MAX_STALE || this.snapshot.outdated?.size) return;
    const places = new Map(this.paths.map((path, index) => [path, index]));
    const placeOf = (path: string): number => places.get(path)!;
    const rows = closures.map((closure) =>
      [...closure].flatMap(([file, { openEnded, imported, named }]): Row[] => {
        const isListed = [file, ...imported, ...named].every((path) => places.has(path));
        if (!isListed || !isParsed(file) || !isStored(this.snapshot, file)) return [];
        const { blob } = this.snapshot.files.get(file)!;
        return [[placeOf(file), blob, openEnded ? 1 : 0, imported.map(placeOf), named.map(placeOf)]];
      }),
    );
    this.cache.write(this.key, { journal: this.disk.journal(), rows });
  }
}
