import { posix } from 'node:path';
import { documentCache } from '../cache/documents';
import { BUILD_DIGEST } from '../model/build-digest';
import { digestOf, shortened } from '../model/digest';
import { memoise, once } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import { readSettings } from '../packages/install-settings';
import { digestOfLockfilesAbove } from '../packages/lockfiles/above';
import { lockReaders, settingsOf } from '../packages/lockfiles/registry';
import { isPatch } from '../packages/patches';
import { valueAt } from '../select/json-changes';

const DOCUMENTS = 4;
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

/** What the working tree says should be installed. The lockfiles are read only once their digest has changed. */
export class LockedPackages {
  constructor(private readonly snapshot: Snapshot) {}

  private readonly paths = once(() => [...this.snapshot.files.keys()].sort());
  private readonly lockfiles = once(() => this.paths().filter((path) => lockReaders.has(nameOf(path))));
  private readonly manifests = once(() => this.paths().filter((path) => nameOf(path) === 'package.json'));
  private readonly above = once(() => digestOfLockfilesAbove(this.snapshot.root));

  /** While it stays the same, so does the print of every package. */
  readonly digest = once((): string => {
    const settings = this.lockfiles().flatMap((lockfile) => {
      const folder = posix.dirname(lockfile);
      const inManifest = readSettings('package.json', this.snapshot.read(posix.join(folder, 'package.json')));
      const files = settingsOf(posix.basename(lockfile)).map((name) => posix.join(folder, name));
      return [inManifest, ...files.map(this.blobOf)];
    });
    const asking = this.lockfiles().length > 0 ? this.lockfiles() : this.manifests();
    const blobs = [...asking, ...this.paths().filter(isPatch)].map(this.blobOf);
    return shortened(digestOf([settings, blobs, this.above()]));
  });

  readonly printer = once(async (): Promise<(name: string) => string> => {
    const locked = await (await import('../packages/prints')).lockedPrinter(this.snapshot);
    const printOf = (name: string): unknown =>
      // A lockfile that cannot be read leaves no better print than that of all the packages.
      this.lockfiles().length > 0
        ? (locked(name) ?? this.digest())
        : this.requests()
            .map((asked) => asked[name])
            .filter(Boolean);
    return memoise((name) => digestOf([printOf(name), this.above()]).slice(0, 10));
  });

  /** A record outlives many lockfiles, and to parse one takes as long as a selection. So these prints are kept. */
  async printsOf(names: readonly string[]): Promise<ReadonlyMap<string, string>> {
    const { cache, key, prints } = this.kept();
    const missing = names.filter((name) => !prints.has(name));
    if (missing.length === 0) return prints;
    const printOf = await this.printer();
    for (const name of missing) prints.set(name, printOf(name));
    if (!this.snapshot.outdated?.size) cache.write(key, [...prints]);
    return prints;
  }

  private readonly kept = once(() => {
    const cache = documentCache<[string, string][]>(this.snapshot.root, 'package-prints', DOCUMENTS);
    const key = digestOf([BUILD_DIGEST, this.digest(), this.lockfiles()]);
    return { cache, key, prints: new Map(cache.read(key)) };
  });

  /** Without a lockfile, the manifests say what is wanted. */
  private readonly requests = once(() =>
    this.manifests().flatMap((path) =>
      DEPENDENCY_FIELDS.map((field) => valueAt(this.snapshot, path, [field]) ?? {}),
    ),
  );

  private readonly blobOf = (path: string): string | undefined => this.snapshot.files.get(path)?.blob;
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The name of the package in a folder such as `node_modules/a/node_modules/@b/c`. */
export function packageIn(folder: string): string {
  return folder.slice(folder.lastIndexOf('node_modules/') + 'node_modules/'.length);
}
