// The parts of a running Vitest that its task uses, in every version from Vitest 1 on.
import { resolve } from 'node:path';
import type { TestConfig, VitePlugin } from '../api';

/** A file, a suite or a test. */
export interface TestTask {
  readonly mode: string;
  readonly tasks?: readonly TestTask[];
  readonly result?: { readonly state: string; readonly duration?: number; readonly retryCount?: number };
}

export interface TestFile extends TestTask {
  readonly filepath: string;
  readonly projectName?: string;
  readonly meta?: { readonly typecheck?: boolean };
  readonly prepareDuration?: number;
  readonly environmentLoad?: number;
  readonly setupDuration?: number;
  readonly collectDuration?: number;
}

export interface ViteServer {
  readonly config: { readonly plugins: readonly VitePlugin[] };
  readonly moduleGraph: { getModulesByFile(file: string): unknown };
}

export interface Project {
  readonly config: Omit<TestConfig, 'exclude' | 'typecheck' | 'runner'> & {
    readonly name?: string;
    exclude: readonly string[];
    typecheck: TestConfig['typecheck'];
    runner?: string;
  };
  /** `server` was renamed to `vite` in Vitest 3. */
  readonly vite?: ViteServer;
  readonly server?: ViteServer;
  /** Before Vitest 4. Its cache has each module of which it was asked whether Node can load it. */
  readonly vitenode?: { readonly externalizeCache?: ReadonlyMap<string, unknown> };
  provide(key: string, value: unknown): void;
}

/** A test file in one project. Before Vitest 2.1 it is only a pair. */
export type Specification =
  readonly [Project, string] | { readonly project: Project; readonly moduleId: string };

export type Sort = (files: Specification[]) => Specification[] | Promise<Specification[]>;

export interface Sequencer {
  shard: Sort;
  sort: Sort;
}

export interface Vitest {
  readonly config: TestConfig & {
    readonly watch: boolean;
    readonly mode: string;
    readonly dangerouslyIgnoreUnhandledErrors?: boolean;
    readonly sequence: {
      readonly sequencer: { readonly name: string; readonly prototype: Sequencer };
      readonly shuffle?: unknown;
      seed?: number;
    };
    passWithNoTests: boolean;
  };
  /** From Vitest 2.1 on. */
  readonly version?: string;
  readonly distPath: string;
  readonly projects: readonly Project[];
  readonly reporters: readonly object[];
  readonly isCancelling: boolean;
  readonly pool: { runTests(files: Specification[], invalidates: string[]): Promise<void> };
  readonly state: { getPaths(): string[]; getFiles(): TestFile[]; getUnhandledErrors(): unknown[] };
  readonly coverageProvider?: object | null;
}

export function projectOf(specification: Specification): Project {
  return 'project' in specification ? specification.project : specification[0];
}

export function pathOf(specification: Specification): string {
  return resolve('moduleId' in specification ? specification.moduleId : specification[1]);
}

export function nameOf(project: Project): string {
  return project.config.name ?? '';
}

export function serverOf(project: Project): ViteServer | undefined {
  return project.vite ?? project.server;
}
