// Each target has a folder of packs. A pack is named after its content and never changes, so the folders of several
// machines merge by copying. A writer replaces the packs that it has read with one.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeCacheFile } from '../cache/write';
import { attempt } from '../model/attempt';
import { BUILD_DIGEST } from '../model/build-digest';
import { digestOf, shortened } from '../model/digest';
import { cacheFolder } from '../model/installation';
import type { TargetId } from '../model/test-target';
import { asStored } from './code-table';
import { pack, type StoredRecord, unpack } from './pack';
import type { TestRecord } from './record';

const FOLDER = 'records';
const PACK = '.pack';
const COVERAGE = '.coverage.gz';
/** Enough for a few branches not to evict each other. */
const RECORDS_PER_TEST = 4;
/** After this long without a write, a target is taken to be gone, or to belong to another version. */
const ABANDONED_AFTER_MS = 30 * 24 * 60 * 60 * 1000;

/** The records of one target. */
export class RecordStore {
  private readonly name: string;
  private readonly folder: string;
  private readonly packs: readonly string[];
  private readonly byTest = new Map<string, StoredRecord[]>();

  constructor(
    private readonly root: string,
    { project, target }: TargetId,
  ) {
    this.name = join(FOLDER, shortened(digestOf([BUILD_DIGEST, project, target])));
    this.folder = join(cacheFolder(root), this.name);
    this.packs = this.filesEndingIn(PACK);
    for (const name of this.packs) for (const record of this.read(name)) this.insert(record);
  }

  get isEmpty(): boolean {
    return this.byTest.size === 0;
  }

  /** The latest first. */
  of(test: string): readonly StoredRecord[] {
    return this.byTest.get(test) ?? [];
  }

  /** A record replaces an earlier one of the same state. */
  add(record: TestRecord): void {
    this.insert({ ...record, code: asStored(record.code) });
  }

  /** Stores a test's coverage, and gives the name to put in its record. */
  attach(coverage: unknown): string | undefined {
    const name = shortened(digestOf(coverage)) + COVERAGE;
    return writeCacheFile(this.root, join(this.name, name), gzipSync(JSON.stringify(coverage)))
      ? name
      : undefined;
  }

  coveragePath({ coverage }: TestRecord): string | undefined {
    const path = coverage && join(this.folder, coverage);
    return path && existsSync(path) ? path : undefined;
  }

  /** Drops the records of the files that are no longer among `tests`, once they have had time to come back. */
  save(tests: ReadonlySet<string>): boolean {
    const isKept = ({ file, at }: TestRecord): boolean =>
      tests.has(file) || Date.now() - at < ABANDONED_AFTER_MS;
    const records = [...this.byTest.values()].flat().filter(isKept);
    const bytes = pack(records);
    const name = this.nameOf(bytes);
    if (!writeCacheFile(this.root, join(this.name, name), bytes)) return false;
    const needed = new Set([name, ...records.map(({ coverage }) => coverage)]);
    const replaced = [...this.packs, ...this.filesEndingIn(COVERAGE)].filter((each) => !needed.has(each));
    for (const each of replaced) attempt(() => rmSync(join(this.folder, each)));
    return true;
  }

  private insert(record: StoredRecord): void {
    const sorted = [record, ...this.of(record.file)].sort((a, b) => b.at - a.at);
    const distinct = sorted.length === 1 ? sorted : latestOfEachState(sorted);
    this.byTest.set(record.file, distinct.slice(0, RECORDS_PER_TEST));
  }

  /** The name is also the checksum, so a pack that is damaged, or was made for another target, is none. */
  private nameOf(bytes: Buffer): string {
    const target = this.name.slice(FOLDER.length + 1);
    return shortened(createHash('sha1').update(target).update(bytes).digest('hex')) + PACK;
  }

  private read(name: string): StoredRecord[] {
    const bytes = attempt(() => readFileSync(join(this.folder, name)));
    return bytes && this.nameOf(bytes) === name ? unpack(bytes) : [];
  }

  private filesEndingIn(suffix: string): string[] {
    return (attempt(() => readdirSync(this.folder)) ?? []).filter((name) => name.endsWith(suffix)).sort();
  }
}

function latestOfEachState(latestFirst: readonly StoredRecord[]): StoredRecord[] {
  const byState = new Map<string, StoredRecord>();
  for (const record of latestFirst) {
    if (!byState.has(record.state)) byState.set(record.state, record);
  }
  return [...byState.values()];
}

export function removeAbandonedRecords(root: string): void {
  const folder = join(cacheFolder(root), FOLDER);
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const path = join(folder, name);
    attempt(
      () => Date.now() - statSync(path).mtimeMs > ABANDONED_AFTER_MS && rmSync(path, { recursive: true }),
    );
  }
}
