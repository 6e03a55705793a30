import type { GateOptions } from './gate';

/** The options of the plugin's entry in `nx.json`, validated and with defaults applied. */
export interface Options {
  /** Globs of tests that are never skipped. */
  readonly alwaysRun: readonly string[];
  /** Globs of files whose change runs every test. */
  readonly runAllOn: readonly string[];
  /** Globs of files whose change selects nothing. */
  readonly ignore: readonly string[];
  /** Tests that depend on paths in a way that the code does not show. Both are globs. */
  readonly dependencies: readonly { readonly tests: readonly string[]; readonly paths: readonly string[] }[];
  /** Whether methods and the functions of object literals are units of their own. */
  readonly members: boolean;
  /** Library functions that store a function or class without calling it, as `package#export`. */
  readonly deferringWrappers: readonly string[];
  /** Run everything, and report what would have been skipped. */
  readonly shadow: boolean;
  /** Record what tests do, and select by those records. */
  readonly record: boolean;
  /** Add the project edges that the symbol graph has and Nx lacks. */
  readonly addMissingDependencies: boolean;
  /** `timeout`: the seconds that a server may take to start, or over one answer. */
  readonly languageServers: { readonly timeout: number };
  readonly gate: GateOptions;
  /** The export that `index` keeps current. `out` is from the workspace root. */
  readonly export?:
    { readonly out?: string | undefined; readonly lines: boolean; readonly cluster: boolean } | undefined;
}
