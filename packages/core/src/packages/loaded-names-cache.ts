import { documentCache } from '../cache/documents';
import { digestOf } from '../model/digest';
import type { Snapshot } from '../model/snapshot';
import type { InstalledPackage } from './installed';
import { type LoadedNames, scanLoadedNames } from './loaded-names';
import { isPatch } from './patches';

/** Raise it when the scan finds something else in the same code. */
const SCAN_VERSION = 3;
const DOCUMENTS = 4;
const MAX_ENTRIES = 20_000;
/** What cannot be read may load anything. */
const UNKNOWN: LoadedNames = { names: [], prefixes: [''] };

/** Remembers, by name and version, what each package loads. */
export class LoadedNamesCache {
  private readonly cache;
  private readonly key: string;
  private readonly entries: Map<string, LoadedNames>;
  private hasGrown = false;

  constructor({ root, files }: Snapshot) {
    // A patch changes a package's code and leaves its version.
    const patches = [...files].filter(([path]) => isPatch(path)).map(([, { blob }]) => blob);
    this.key = digestOf([SCAN_VERSION, patches.sort()]);
    this.cache = documentCache<Record<string, LoadedNames | null>>(root, 'loaded-names', DOCUMENTS);
    const stored = Object.entries(this.cache.read(this.key) ?? {});
    this.entries = new Map(stored.filter((entry): entry is [string, LoadedNames] => isWhole(entry[1])));
  }

  of(installed: InstalledPackage): LoadedNames {
    const { name = installed.name, version } = installed.manifest;
    // Only a published package keeps its code for as long as its version.
    const isFixed = version !== undefined && /[\\/]node_modules[\\/]/.test(installed.folder);
    const id = `${name}@${version}`;
    const known = isFixed ? this.entries.get(id) : undefined;
    if (known) return known;
    try {
      const scanned = scanLoadedNames(installed);
      if (isFixed) this.entries.set(id, scanned);
      this.hasGrown ||= isFixed;
      return scanned;
    } catch {
      return UNKNOWN;
    }
  }

  save(): void {
    if (this.hasGrown) this.cache.write(this.key, Object.fromEntries([...this.entries].slice(-MAX_ENTRIES)));
    this.hasGrown = false;
  }
}

function isWhole(entry: LoadedNames | null): boolean {
  return Array.isArray(entry?.names) && Array.isArray(entry.prefixes);
}
