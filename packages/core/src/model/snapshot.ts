// Everywhere in the model, a path is relative to the workspace root and uses forward slashes.

export interface FileEntry {
  /** The git blob id of the content. For a submodule, its commit. */
  readonly blob: string;
  readonly mode: 'file' | 'executable' | 'symlink' | 'submodule';
}

/** The files of the workspace at one revision. The working tree includes untracked files, but not ignored ones. */
export interface Snapshot {
  /** The real, absolute path of the workspace. */
  readonly root: string;
  /** Undefined for the working tree. */
  readonly commit: string | undefined;
  readonly files: ReadonlyMap<string, FileEntry>;
  /** Reads many files at once, as text without a byte-order mark. Paths that are not in `files` are left out. */
  readAll(paths: readonly string[]): ReadonlyMap<string, string>;
  read(path: string): string | undefined;
  /** The files that had changed on disk by the time that they were read. Nothing made from their text may be stored. */
  readonly outdated?: ReadonlySet<string>;
}

/** What to compare, with the meanings and the precedence that Nx gives these flags. */
export interface ChangeRange {
  readonly base?: string | undefined;
  readonly head?: string | undefined;
  readonly files?: readonly string[] | undefined;
  readonly uncommitted?: boolean | undefined;
  readonly untracked?: boolean | undefined;
}

export interface FileChange {
  readonly path: string;
  /** `declared`: the file counts as changed throughout, whatever its content, as with `--files`. */
  readonly kind: 'added' | 'removed' | 'modified' | 'declared';
}

export interface Comparison {
  readonly base: Snapshot;
  readonly head: Snapshot;
  /** Sorted by path. A rename is a removal and an addition. */
  readonly changes: readonly FileChange[];
}
