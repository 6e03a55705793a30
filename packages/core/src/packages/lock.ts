/** One installed copy of a package. */
export interface Package {
  readonly name: string;
  readonly version: string;
  /** With the name and the version, tells the content apart: a checksum, a commit, the hash of a patch. */
  readonly source: string;
  /** By the name that it is imported under, which an alias makes differ from the package's own. */
  readonly dependencies: Map<string, Package>;
  /** Peer dependencies that the lockfile does not resolve. The importer provides them. */
  readonly peers: readonly string[];
}

/** What a lockfile installs. */
export interface Lock {
  readonly packages: readonly Package[];
  /** By folder, from the lockfile's own (`.`): what the code in it gets by each name. */
  readonly importers: ReadonlyMap<string, ReadonlyMap<string, Package>>;
}

/** The surroundings of a lockfile, for the formats that do not say everything themselves. */
export interface LockContext {
  /** The real path of the lockfile's folder. */
  readonly folder: string;
  /** The text of a file in that folder. */
  readBeside(name: string): string | undefined;
  /** The text of every `package.json` at or below it, by folder. */
  manifests(): ReadonlyMap<string, string>;
}

/** Throws, with the reason, on what it cannot read. */
export type LockReader = (text: string, context: LockContext) => Lock;

export function createPackage(
  name: string,
  version: string,
  source = '',
  peers: readonly string[] = [],
): Package {
  return { name, version, source, peers, dependencies: new Map() };
}

/** A package of the workspace. Its version and its dependencies are left out: its source is analysed instead. */
export function workspacePackage(name: string, folder: string): Package {
  return createPackage(name, `workspace:${folder}`);
}

/** Stands for whichever of several copies is really loaded, so it differs when any of them does. */
export function anyOf(name: string, copies: Iterable<Package>, source = ''): Package | undefined {
  const sorted = [...new Set(copies)].sort((a, b) => a.version.localeCompare(b.version));
  if (sorted.length <= 1) return sorted[0];
  const group = createPackage(name, [...new Set(sorted.map(({ version }) => version))].join(', '), source);
  sorted.forEach((copy, i) => group.dependencies.set(String(i), copy));
  return group;
}

/** The name in `name@range`. */
export function nameIn(descriptor: string): string {
  return /^@?[^@]*/.exec(descriptor)![0];
}

export function requireVersion(version: unknown, known: readonly number[]): void {
  if (!known.includes(Math.floor(Number(version))))
    throw new Error(`lockfile version ${version} is not supported`);
}
