import type { ResolutionSettings } from './resolution';

export interface TargetId {
  readonly project: string;
  readonly target: string;
}

/** A task that another starts through an Nx of its own. */
export interface StartedTask extends TargetId {
  readonly configuration: string | undefined;
}

/** A target that runs tests, as its runner describes it. */
export type TestTarget = NarrowableTarget | OpaqueTarget;

/** A target that can only run whole. */
export interface OpaqueTarget extends TargetId {
  readonly kind: 'opaque';
  /** Why, and how to fix it where that is possible. */
  readonly reason: string;
  /** Whether a change to the workspace's configuration would make it narrowable. */
  readonly fixable?: boolean;
  /** Set when the runner was too slow or was killed, as it may not be on another machine. */
  readonly accidental?: true;
  /** The files read before the runner turned out to be opaque. A change to one affects the target. */
  readonly configFiles: readonly string[];
}

export interface NarrowableTarget extends TargetId {
  readonly kind: 'narrowable';
  readonly runner: string;
  /** The name of the language whose selector judges the suites. */
  readonly language: string;
  /** Whether coverage is collected, and either thresholds judge it or a skipped file would be missing from it. */
  readonly enforcesCoverage: boolean;
  /** Whether the config has thresholds, which a `--coverage` on the command line would enforce. */
  readonly hasCoverageThresholds?: boolean;
  /** For a runner that is narrowed from inside: how to add this package to its config, if it is not there. */
  readonly missingWiring?: string | undefined;
  /** For a runner that finds this package only in some commands: a sentence that says how to make it always do so. */
  readonly missingLauncher?: string | undefined;
  /** For a config that narrows but does not record: a sentence that says how to add that. */
  readonly missingRecording?: string | undefined;
  /** Whether its runner leaves a trace, as it is wired now. */
  readonly records?: boolean | undefined;
  /** Whether its runner adds the recorded coverage of the files that it skips, so that thresholds judge the whole. */
  readonly carriesCoverage?: boolean | undefined;
  /** Whether it writes a report of coverage or of results to a file, which is expected even if no test runs. */
  readonly writesReports?: boolean | undefined;
  /** The environment that the config was loaded in, as far as it matters. The runner checks it before it skips. */
  readonly assumedVariables?: AssumedVariables | undefined;
  /** For a target that only starts another: the tasks on the way to the runner, whose own is the last. */
  readonly through?: readonly StartedTask[] | undefined;
  /** The last of those, if nothing on the way changes how it runs, so that its records hold for this target too. */
  readonly recordedAs?: NarrowableTarget | undefined;
  /** One for a plain config, or one for each project of a multi-project config. */
  readonly suites: readonly Suite[];
}

/** By the name of a variable, the digests of the values that it may have. */
export type AssumedVariables = Readonly<Record<string, readonly string[]>>;

/** Test files that run under the same settings. */
export interface Suite {
  /** The test files that the runner would run in the head revision, sorted. */
  readonly tests: readonly string[];
  /** The folders that the runner searches for them, where that is known. */
  readonly testFolders?: readonly string[];
  /** Set if the runner collects coverage, and only of files in these folders. */
  readonly coverageFolders?: readonly string[] | undefined;
  /** The folder that the runner starts in. */
  readonly cwd: string;
  /**
   * Any change to one of these, or its creation, selects the whole suite: configs, presets, what was read while
   * they loaded, and compiler settings. A `package.json` is here only if the config's own code imports or reads it.
   */
  readonly configFiles: readonly string[];
  /** For a `package.json` among `configFiles`: the only top-level fields that matter, where that is known. */
  readonly configFields?: Readonly<Record<string, readonly string[]>>;
  /** The sources of regular expressions for more such files. They see a path that starts with `<root>/`. */
  readonly configPatterns?: readonly string[];
  /** Workspace modules that the runner loads and calls outside the tests: global setup, environments, transformers. */
  readonly toolModules: readonly string[];
  /** Such modules that the settings name by a specifier, which may lead to a package of the workspace. */
  readonly toolRequests?: readonly ToolRequest[];
  /** Workspace modules that load with every test file: setup files and serializers. */
  readonly setupFiles: readonly string[];
  /** The specifiers of such modules that are installed. Mappers and manual mocks apply to their imports. */
  readonly installedSetup?: readonly string[];
  /** The packages that the runner itself loads: its own, presets, plugins, environments and transformers. */
  readonly packages: readonly string[];
  /** The setting by which the test files share a global scope or their variables, such as `singleFork`. */
  readonly sharesGlobals?: string | undefined;
  /** Whether one program holds all the tests, and is compiled and checked whole however few of them run. */
  readonly compilesTogether?: boolean;
  /** Whether code decides where snapshots are kept. */
  readonly movesSnapshots?: boolean;
  /** Why the settings may depend on files that are not listed, such as `its config starts git`. */
  readonly doubt?: string | undefined;
  /** Set if its tests reach their subject over a socket or as a process, which no import shows. */
  readonly endToEnd?: EndToEnd | undefined;
  /** For suites of modules. Languages with fixed import rules leave it out. */
  readonly modules?: ModuleSettings;
}

/** Only a record lets such a test be skipped, once Nx calls its target affected. */
export interface EndToEnd {
  /** A clause that says how it is known to be end-to-end, such as `it starts a server`. */
  readonly sign: string;
  /** Whether other suites need this one to run before or after them. */
  readonly servesOthers?: boolean | undefined;
  /** Why no record speaks for this suite. A phrase whose subject is the test. */
  readonly unrecordable?: string | undefined;
}

/** The test files that run only before or after others, as those of a setup project of Playwright do. */
export function servingTests(suites: readonly Suite[]): string[] {
  return suites.flatMap(({ endToEnd, tests }) => (endToEnd?.servesOthers ? tests : []));
}

export interface ToolRequest {
  readonly specifier: string;
  /** The folder that it is resolved from. */
  readonly folder: string;
}

export interface ModuleSettings {
  readonly resolution: ResolutionSettings;
  /** Whether importing a name that a module lacks fails the importer. */
  readonly nativeModules: boolean;
  /** Whether the annotations of decorated declarations become values. True when unknown. */
  readonly decoratorMetadata: boolean;
  /** Whether an import whose names are used only as types, or never, may still load its module. True when unknown. */
  readonly keepsUnusedImports: boolean;
  /** The test files whose verdict comes from the type checker. They are in `tests` too. */
  readonly typeTests: readonly string[];
  /** What else is type-checked: nothing, each file that a test loads, or a whole tsconfig project. */
  readonly typeChecks: 'none' | 'loaded-files' | 'project';
  /** The folders whose `__mocks__` stand in for packages. */
  readonly mockRoots: readonly string[];
  /** The first that matches a file compiles it. Suites that compile a file alike share one witness of it. */
  readonly transforms?: readonly Transform[];
  readonly injected?: Injections;
  /** What calls such as `jest.mock` mean, keyed by `object.method`. */
  readonly moduleCalls: Readonly<Record<string, ModuleCallMeaning>>;
}

/** What compilers add to the files that they load. */
export interface Injections {
  readonly imports: readonly InjectedImport[];
  /** The text that comes before each stylesheet. A path in it may start with `<root>/`. */
  readonly styles: string;
}

export interface InjectedImport {
  /** It is resolved from the file that gets it, unless it starts with `<root>/`. */
  readonly specifier: string;
  readonly into: 'jsx' | 'all';
}

export interface Transform {
  /** The source of a regular expression, for a path that starts with `<root>/`. */
  readonly pattern: string;
  /** Equal for the same compiler with the same settings. */
  readonly digest: string;
}

/** `mock` replaces a module, `actual` returns the real one, and `mocked` returns its mock. */
export type ModuleCallMeaning = 'mock' | 'actual' | 'mocked';
