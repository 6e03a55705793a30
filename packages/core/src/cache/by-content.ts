import { BUILD_DIGEST } from '../model/build-digest';
import { digestOf, shortened } from '../model/digest';
import { once } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import { type DocumentCache, documentCache } from './documents';

interface Stored<Value> {
  /** The blobs that have no value, joined by blanks. */
  readonly plain: string;
  readonly values: readonly (readonly [blob: string, value: Value])[];
}

const KEY = digestOf(BUILD_DIGEST);
/** Up to this many files are read again each time, which costs less than writing the document. */
const MAX_UNSAVED = 20;
/** Bounds the text in memory. */
const FILES_PER_READ = 2000;

/** Remembers something that follows from a file's text alone, and that few files have, so that they need not be read. */
export class ContentCache<Value> {
  private readonly cache: DocumentCache<Stored<Value>>;
  private unsaved = 0;

  constructor(
    private readonly snapshot: Snapshot,
    name: string,
    private readonly valueIn: (text: string) => Value | undefined,
  ) {
    this.cache = documentCache(snapshot.root, name, 1);
  }

  /** The values of those files that have one. `mayBeRead` can leave out a file that is not known yet. */
  of(paths: readonly string[], mayBeRead: (path: string) => boolean = () => true): Map<string, Value> {
    const known = this.known();
    const missing = paths.filter((path) => !known.has(this.blobOf(path)) && mayBeRead(path));
    const fresh = new Map<string, Value | undefined>();
    for (let start = 0; start < missing.length; start += FILES_PER_READ) {
      for (const [path, text] of this.snapshot.readAll(missing.slice(start, start + FILES_PER_READ))) {
        fresh.set(path, this.valueIn(text));
        if (this.snapshot.outdated?.has(path)) continue;
        known.set(this.blobOf(path), fresh.get(path));
        this.unsaved++;
      }
    }
    const values = new Map<string, Value>();
    for (const path of paths) {
      const value = fresh.has(path) ? fresh.get(path) : known.get(this.blobOf(path));
      if (value !== undefined) values.set(path, value);
    }
    return values;
  }

  /** Drops what no file of the snapshot has any more. */
  save(): void {
    if (this.unsaved <= MAX_UNSAVED) return;
    this.unsaved = 0;
    const present = new Set(Array.from(this.snapshot.files.values(), ({ blob }) => shortened(blob)));
    const plain: string[] = [];
    const values: [string, Value][] = [];
    for (const [blob, value] of this.known()) {
      if (!present.has(blob)) continue;
      if (value === undefined) plain.push(blob);
      else values.push([blob, value]);
    }
    this.cache.write(KEY, { plain: plain.join(' '), values });
  }

  private readonly known = once(() => {
    const stored = this.cache.read(KEY);
    const known = new Map<string, Value | undefined>(stored?.values);
    for (const blob of stored?.plain.split(' ') ?? []) known.set(blob, undefined);
    return known;
  });

  private blobOf(path: string): string {
    return shortened(this.snapshot.files.get(path)?.blob ?? '');
  }
}
