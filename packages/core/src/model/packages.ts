/** Which installed packages differ between two revisions. */
export interface PackageChanges {
  /** The changed files that this accounts for: lockfiles, patches and catalogs. */
  readonly explained: ReadonlySet<string>;
  /** Set when a lockfile changed and cannot be read. Every package then counts as changed. */
  readonly unreadable: { readonly file: string; readonly reason: string } | undefined;
  /** Whether any package differs. */
  readonly any: boolean;
  /**
   * Whether the package that a workspace file gets by this name differs, itself or in what it depends on.
   * The answer names the lockfile and the difference, such as `lodash 4.17.20 → 4.17.21`.
   */
  changeOf(importer: string, name: string): { readonly file: string; readonly note: string } | undefined;
}
