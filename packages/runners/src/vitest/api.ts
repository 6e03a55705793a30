// The parts of Vitest's and Vite's API that this package reads, in every version from Vitest 1 on.

export interface VitePlugin {
  readonly name: string;
  readonly resolveId?: unknown;
}

export interface ResolveOptions {
  readonly conditions?: readonly string[];
  readonly mainFields?: readonly string[];
}

export interface ViteConfig {
  readonly root: string;
  readonly mode: string;
  readonly envDir: string | false;
  readonly configFile: string | undefined;
  readonly configFileDependencies: readonly string[];
  readonly plugins: readonly VitePlugin[];
  readonly esbuild?: false | { readonly tsconfigRaw?: unknown };
  readonly oxc?: false | { readonly decorator?: unknown; readonly typescript?: unknown };
  readonly resolve: ResolveOptions & {
    readonly alias: readonly { find: string | RegExp; replacement: string; customResolver?: unknown }[];
    readonly extensions: readonly string[];
    readonly tsconfigPaths?: boolean;
  };
  readonly ssr?: { readonly resolve?: ResolveOptions };
  /** From Vite 6 on. */
  readonly environments?: Readonly<Record<string, { readonly resolve: ResolveOptions }>>;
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
  readonly diff?: unknown;
  readonly runner?: string;
  readonly reporters?: readonly unknown[];
  readonly environment: string;
  readonly pool: string;
  readonly isolate?: boolean;
  readonly poolOptions?: Readonly<Record<string, { readonly isolate?: boolean } | undefined>>;
  readonly browser?: { readonly enabled?: boolean };
  readonly changed?: unknown;
  readonly related?: unknown;
  readonly shard?: unknown;
  readonly experimental?: { readonly viteModuleRunner?: boolean };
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
