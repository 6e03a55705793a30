// A probe is a child process that loads a runner's config with the installed runner, and reports plain data.
import type { ModuleSettings, NarrowableTarget, ResolutionSettings, Suite } from '@nx-impact/core/model';
import type { Command } from '../command/commands';

/** How a target starts its runner. Paths are relative to the workspace, so that equal requests stay equal when it moves. */
export interface ProbeRequest {
  readonly project: string;
  readonly target: string;
  readonly configuration: string | undefined;
  readonly projectRoot: string;
  /** The roots of the project and of all that it depends on, whose compiler settings apply to their files. */
  readonly sourceRoots: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly envFile: string | undefined;
  readonly envLoads?: Command['envLoads'];
  readonly start:
    { readonly args: readonly string[] } | { readonly options: Readonly<Record<string, unknown>> };
}

/** The source and flags of a regular expression, in which `ROOT_MARK` stands for the workspace's path. */
export type Pattern = readonly [source: string, flags: string];
export const ROOT_MARK = 'NXIMPACTROOT';

/** A file is a test if it is in one of the folders, one `include` matches it and no `exclude` does. */
export interface TestPatterns {
  readonly folders: readonly string[];
  /** Whether the patterns see a file's absolute path, or its path from the folder. */
  readonly absolute: boolean;
  readonly include: readonly Pattern[];
  readonly exclude: readonly Pattern[];
  /** Text that the file must hold too. */
  readonly containing?: string;
}

export type Platform = Pick<ResolutionSettings, 'conditions' | 'mainFields'>;

/** Which environment a test file gets, unless a comment in it names one. */
export interface EnvironmentRules {
  readonly name: string;
  /** The first that matches a file wins over `name`. */
  readonly byGlob: readonly { readonly tests: TestPatterns; readonly name: string }[];
  /** The folder from which an environment is found. */
  readonly folder: string;
  /** How imports are resolved under each kind of environment. */
  readonly platforms: { readonly browser: Platform; readonly server: Platform };
}

/** A suite with patterns in place of its files, so that a new test needs no new probe. */
export interface SuiteSettings extends Omit<Suite, 'tests' | 'cwd' | 'modules'> {
  readonly tests: readonly TestPatterns[];
  readonly typeTests: readonly TestPatterns[];
  readonly modules: Omit<ModuleSettings, 'typeTests' | 'moduleCalls'>;
  readonly environments: EnvironmentRules;
  /** Further files that the config says all its tests depend on. */
  readonly triggers?: readonly TestPatterns[];
  /** The names of the compiler's config files that apply in whichever project holds them. */
  readonly perProjectConfigs: readonly string[];
}

export interface RunnerSettings extends Pick<
  NarrowableTarget,
  | 'enforcesCoverage'
  | 'hasCoverageThresholds'
  | 'missingWiring'
  | 'missingRecording'
  | 'records'
  | 'carriesCoverage'
  | 'writesReports'
  | 'assumedVariables'
> {
  readonly suites: readonly SuiteSettings[];
}

/** What the config depended on while it loaded. */
export interface Reads {
  readonly files: readonly string[];
  /** Files that only the runner looked at, such as its own manifest. They date the answer, and select nothing. */
  readonly consulted: readonly string[];
  readonly listedFolders: readonly string[];
  readonly variables: readonly string[];
  readonly packages: readonly string[];
}

/**
 * `unsupported` follows from a setting, and `inherent` from the kind of test. The others may follow from
 * neither: something could be unbuilt, or the machine short of memory or slow.
 */
export type Outcome =
  | { readonly kind: 'settings'; readonly settings: RunnerSettings }
  | {
      readonly kind: 'unsupported' | 'inherent' | 'failed' | 'killed' | 'timeout';
      readonly reason: string;
      /** What the config threw. It may hold a secret, so it is taken out before the answer is stored or used. */
      readonly errorText?: string;
    };

export interface ProbeAnswer {
  readonly outcome: Outcome;
  readonly reads: Reads;
  /** How the config asked another process or the network, such as `starts git`. No file dates such an answer. */
  readonly contact?: string | undefined;
  /** For an imported `package.json`, the only fields that the config uses. */
  readonly manifestFields?: Readonly<Record<string, readonly string[]>>;
}

/** What a probe is sent. `env` is the whole environment of the task. */
export interface ProbeQuestion {
  readonly request: ProbeRequest;
  readonly env: NodeJS.ProcessEnv;
}

export interface ProbeReply {
  readonly answer: ProbeAnswer;
  /** The config met a module that an earlier one left behind, so what that module read is unknown. */
  readonly tainted: boolean;
}

/** A temporary file in the checkout, which has to go if the probe is killed. */
export interface ScratchFile {
  readonly path: string;
}

/** Among the variables of `Reads`: the config listed them, so one that is new may matter too. */
export const ANY_VARIABLE = '*';

export const NO_READS: Reads = { files: [], consulted: [], listedFolders: [], variables: [], packages: [] };
