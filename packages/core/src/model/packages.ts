import type { Comparison } from './snapshot';

/** The comparison of the whole repository, for a workspace in a subfolder. */
export interface EnclosingComparison extends Comparison {
  /** The workspace's folder, from the top of the repository. */
  readonly workspace: string;
}

/** A changed file, and what it does to something else, such as `lodash 4.17.20 → 4.17.21`. */
export interface Difference {
  readonly file: string;
  readonly note: string;
}

/** Which installed packages differ between two revisions. */
export interface PackageChanges {
  /** The changed files that this accounts for: lockfiles, patches and catalogs. Those above the workspace start with `../`. */
  readonly explained: ReadonlySet<string>;
  /** Set when a lockfile changed and cannot be read. Every package then counts as changed. */
  readonly unreadable: { readonly file: string; readonly reason: string } | undefined;
  /** Whether any package differs. */
  readonly any: boolean;
  /** A changed file that makes one differ. */
  readonly origin: string | undefined;
  /** Whether the package that a workspace file gets by this name differs, itself or in what it loads. */
  changeOf(importer: string, name: string): Difference | undefined;
}

/** Files that git ignores, and that would now be generated differently. */
export interface OutputChange {
  /** Files and folders. */
  readonly paths: readonly string[];
  readonly cause: Difference;
  /** For a project's build, whose sources are followed as imports: its folder, and what else of it has changed. */
  readonly build?: { readonly folder: string; readonly settings: readonly Difference[] } | undefined;
}

/** How what git does not hold differs between two revisions. */
export interface UntrackedChanges {
  readonly packages: PackageChanges;
  readonly outputs: readonly OutputChange[];
}
