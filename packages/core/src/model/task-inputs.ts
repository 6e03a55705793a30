/** Files that Nx hashes together. A glob that starts with `!` takes paths out again. */
export interface InputSet {
  /** From the workspace root. */
  readonly globs: readonly string[];
  /** For JSON: the dotted paths that alone count, and those that do not. */
  readonly fields?: readonly string[] | undefined;
  readonly excludedFields?: readonly string[] | undefined;
}

/** A target's inputs besides its `{workspaceRoot}` globs, with named inputs expanded. */
export interface TaskInputs {
  /** Globs from the project's root. */
  readonly own: readonly string[];
  /** What follows each `^`: keys of the `filesets` of every project that this one depends on. */
  readonly ofDependencies: readonly string[];
  /** The files of the projects that it names, and of its executor, and fields of JSON files. */
  readonly elsewhere: readonly InputSet[];
  /** Its `externalDependencies`. */
  readonly packages: readonly string[];
  /** The names of its `env` inputs, and the commands of its `runtime` inputs. */
  readonly variables?: readonly string[];
  readonly commands?: readonly string[];
}

/** An entry of `dependsOn`. */
export interface TaskDependency {
  /** A name, or a glob of names. */
  readonly target: string;
  /** With patterns expanded. */
  readonly projects: readonly string[] | 'dependencies';
}

/** A plugin in `nx.json`, which may give any target its options. */
export interface NxPlugin {
  readonly specifier: string;
  /** For one in the workspace: its entry module, perhaps without the extension, or else its project's folder. */
  readonly path?: string | undefined;
}
