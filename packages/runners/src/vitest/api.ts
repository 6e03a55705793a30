// The parts of Vitest's and Vite's API that this package reads, in every version from Vitest 1 on.

export interface VitePlugin {
  readonly name: string;
  readonly resolveId?: unknown;
  readonly load?: unknown;
  readonly transform?: unknown;
}

export interface ResolveOptions {
  readonly conditions?: readonly string[];
  readonly mainFields?: readonly string[];
}

/** The settings of esbuild, or from Vite 8 on of Oxc. */
export interface CompilerSettings {
  readonly tsconfigRaw?: unknown;
  readonly decorator?: unknown;
  readonly typescript?: unknown;
  readonly jsxInject?: string;
  readonly jsxImportSource?: string;
  readonly jsx?: string | { readonly importSource?: string };
  readonly banner?: string;
  readonly footer?: string;
  /** By global, the module that provides it, with or without the name of an export. */
  readonly inject?: Readonly<Record<string, string | readonly string[]>>;
}

export interface PreprocessorOptions {
  readonly additionalData?: unknown;
  readonly modifyVars?: unknown;
  readonly globalVars?: unknown;
  readonly imports?: unknown;
}

export interface ViteConfig {
  readonly root: string;
  readonly mode: string;
  readonly envDir: string | false;
  readonly configFile: string | undefined;
  readonly configFileDependencies: readonly string[];
  readonly plugins: readonly VitePlugin[];
  readonly esbuild?: false | CompilerSettings;
  readonly oxc?: false | CompilerSettings;
  readonly define?: Readonly<Record<string, unknown>>;
  /** From Vite 8 on: one tsconfig for all files. */
  readonly tsconfig?: string;
  readonly css?: {
    readonly postcss?: string | object;
    readonly preprocessorOptions?: Readonly<Record<string, PreprocessorOptions | undefined>>;
  };
  readonly resolve: ResolveOptions & {
    readonly alias: readonly { find: string | RegExp; replacement: string; customResolver?: unknown }[];
    readonly extensions: readonly string[];
    readonly tsconfigPaths?: boolean;
  };
  readonly ssr?: { readonly resolve?: ResolveOptions };
  /** From Vite 6 on. */
  readonly environments?: Readonly<Record<string, { readonly resolve: ResolveOptions }>>;
}

export interface PoolOptions {
  readonly isolate?: boolean;
  readonly singleFork?: boolean;
  readonly singleThread?: boolean;
  readonly execArgv?: readonly string[];
}

export interface TestConfig {
  readonly root: string;
  readonly dir?: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly includeSource?: readonly string[];
  readonly setupFiles: readonly string[];
  readonly globalSetup?: string | readonly string[];
  readonly snapshotSerializers?: readonly string[];
  readonly snapshotEnvironment?: string;
  readonly resolveSnapshotPath?: unknown;
  readonly snapshotOptions?: { readonly resolveSnapshotPath?: unknown };
  readonly forceRerunTriggers?: readonly string[];
  readonly diff?: unknown;
  readonly runner?: string;
  readonly reporters?: readonly unknown[];
  readonly environment: string;
  readonly environmentMatchGlobs?: readonly (readonly [glob: string, environment: string])[];
  readonly testTransformMode?: object;
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly execArgv?: readonly string[];
  readonly pool: string;
  readonly poolRunner?: unknown;
  readonly poolMatchGlobs?: readonly (readonly [glob: string, pool: string])[];
  readonly isolate?: boolean;
  readonly poolOptions?: Readonly<Record<string, PoolOptions | undefined>>;
  readonly browser?: { readonly enabled?: boolean };
  readonly changed?: unknown;
  readonly related?: unknown;
  readonly shard?: unknown;
  readonly cliOptions?: { readonly lastFailed?: boolean; readonly sinceLastRun?: boolean };
  /** From Vitest 5 on: the configs that only hold further projects. */
  readonly _containerConfigFiles?: readonly string[];
  readonly experimental?: {
    readonly viteModuleRunner?: boolean;
    readonly openTelemetry?: { readonly sdkPath?: string };
    readonly vcsProvider?: unknown;
  };
  readonly typecheck: {
    readonly enabled?: boolean;
    readonly only?: boolean;
    readonly checker?: string;
    readonly tsconfig?: string;
    readonly ignoreSourceErrors?: boolean;
    readonly include: readonly string[];
    readonly exclude: readonly string[];
  };
  readonly coverage: {
    readonly enabled?: boolean;
    readonly provider?: string;
    readonly allowExternal?: boolean;
    readonly include?: readonly string[];
    readonly reporter?: unknown;
    readonly customProviderModule?: string;
    readonly thresholds?: Readonly<Record<string, unknown>>;
  };
}

export interface VitestProject {
  readonly config: TestConfig;
  /** `server` was renamed to `vite` in Vitest 3. */
  readonly vite?: { readonly config: ViteConfig };
  readonly server?: { readonly config: ViteConfig };
}

export interface Vitest extends VitestProject {
  readonly projects: readonly VitestProject[];
  close(): Promise<void>;
}

export type CliOptions = Record<string, unknown>;

export interface VitestNode {
  createVitest(mode: 'test', options: CliOptions, overrides: object): Promise<Vitest>;
  /** Early releases of Vitest 1 lack it. */
  parseCLI?(argv: string[]): { filter: string[]; options: CliOptions };
}

export const viteConfigOf = (project: VitestProject): ViteConfig => (project.vite ?? project.server)!.config;
