import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeCacheFile } from '../cache/write';
import { attempt } from '../model/attempt';
import { cacheFolder } from '../model/installation';
import { decodePack, encodePack, sizeOf, valueOf, type Line } from './pack';

export interface StoreLimits {
  /** Every run reads every pack, so the facts of files that are no longer there may take only this much. */
  readonly staleBytes: number;
  readonly packBytes: number;
  /** Each edit adds a small pack. Past this many they are merged. */
  readonly smallPacks: number;
}

const megabyte = 2 ** 20;
const defaultLimits: StoreLimits = { staleBytes: 16 * megabyte, packBytes: 8 * megabyte, smallPacks: 16 };
const abandonedAfterMs = 600_000;

export interface Entry {
  line: Line;
  value?: unknown;
}

export function factsOf(entry: Entry): unknown {
  return (entry.value ??= valueOf(entry.line));
}

/**
 * The facts on disk, in packs that are written once and never changed. So there are no locks: whatever
 * other commands add, merge or delete meanwhile, the worst result is that a file is parsed again.
 */
export class FactsStore {
  /** Oldest first. */
  private readonly packs = new Map<string, readonly Line[]>();
  private entries = new Map<string, Entry>();
  private readonly folder: string;

  constructor(
    private readonly root: string,
    private readonly version: string,
    private readonly limits = defaultLimits,
  ) {
    this.folder = join(cacheFolder(root), 'facts');
  }

  get(key: string): Entry | undefined {
    return this.entries.get(key);
  }

  /** Reads the packs that have appeared, and forgets those that have gone. */
  refresh(): void {
    const names = new Set(this.list().filter((name) => this.isOwn(name)));
    const gone = [...this.packs.keys()].filter((name) => !names.has(name));
    for (const name of names) {
      if (!this.packs.has(name))
        this.adopt(name, attempt(() => decodePack(readFileSync(this.path(name)))) ?? []);
    }
    if (gone.length > 0) this.forget(gone);
  }

  /** Keeps a line for this process only. */
  remember(line: Line): Entry {
    const entry = Object.assign(this.entries.get(line.key) ?? {}, { line });
    this.entries.set(line.key, entry);
    return entry;
  }

  /** False if the disk did not take them all. */
  save(lines: readonly Line[]): boolean {
    let saved = true;
    for (let start = 0, end = 0; start < lines.length; start = end) {
      for (let size = 0; end < lines.length && size < this.limits.packBytes; end++)
        size += sizeOf([lines[end]!]);
      const name = `${this.version}-${Date.now()}-${Math.random().toString(36).slice(2)}.pack`;
      const part = lines.slice(start, end);
      if (writeCacheFile(this.root, join('facts', name), encodePack(part))) this.adopt(name, part);
      else saved = false;
    }
    return saved;
  }

  /** Drops the oldest facts of files that are not current, once there are too many. */
  prune(currentKeys: () => ReadonlySet<string>): void {
    const all = [...this.packs.values()].flat();
    if (sizeOf(all) <= this.limits.staleBytes) return;
    const keys = currentKeys();
    const unique = all.filter((line) => this.entries.get(line.key)?.line === line);
    const current = unique.filter(({ key }) => keys.has(key));
    if (sizeOf(all) - sizeOf(current) <= this.limits.staleBytes) return;
    let room = this.limits.staleBytes / 2;
    const stale = unique.filter(({ key }) => !keys.has(key));
    const newest = stale.reverse().filter((line) => (room -= sizeOf([line])) >= 0);
    this.replace([...this.packs.keys()], [...newest.reverse(), ...current]);
  }

  /** Merges small packs, and removes what no command will read. */
  tidy(): void {
    const small = [...this.packs].filter(([, lines]) => sizeOf(lines) < this.limits.packBytes / 8);
    if (small.length > this.limits.smallPacks) {
      const lines = new Map(small.flatMap(([, lines]) => lines.map((line) => [line.key, line])));
      const names = small.map(([name]) => name);
      this.replace(names, [...lines.values()]);
    }
    for (const name of this.list()) if (this.isLitter(name)) attempt(() => rmSync(this.path(name)));
  }

  private replace(names: readonly string[], lines: readonly Line[]) {
    if (!this.save(lines)) return;
    for (const name of names) attempt(() => rmSync(this.path(name)));
    this.forget(names);
  }

  private adopt(name: string, lines: readonly Line[]) {
    this.packs.set(name, lines);
    for (const line of lines) this.remember(line);
  }

  private forget(names: readonly string[]) {
    const lost = names.flatMap((name) => this.packs.get(name)!);
    for (const name of names) this.packs.delete(name);
    const kept = new Set([...this.packs.values()].flat().map(({ key }) => key));
    for (const { key } of lost) if (!kept.has(key)) this.entries.delete(key);
  }

  /** A damaged pack, one from another version, or what a killed command was writing. */
  private isLitter(name: string) {
    if (name.endsWith('.pack')) return !this.isOwn(name) || this.packs.get(name)?.length === 0;
    return attempt(() => Date.now() - statSync(this.path(name)).mtimeMs > abandonedAfterMs);
  }

  private isOwn(name: string) {
    return name.startsWith(`${this.version}-`) && name.endsWith('.pack');
  }

  private list() {
    return attempt(() => readdirSync(this.folder).sort()) ?? [];
  }

  private path(name: string) {
    return join(this.folder, name);
  }
}
