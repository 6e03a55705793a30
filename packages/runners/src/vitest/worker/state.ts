// The parts of a Vitest worker that the recorder uses, in every version from Vitest 1 on.
import type { InstrumentedFile } from './instrumented';
import type { SETTINGS_KEY, WorkerSettings } from './notes';

type Hook = (callback: () => void) => void;

/** The global object that the tests see. In the pools that use `vm`, it is not that of the thread. */
export interface Realm {
  readonly __vitest_worker__: WorkerState;
  readonly __VITEST_COVERAGE__?: Readonly<Record<string, InstrumentedFile>>;
  readonly __vitest_index__: {
    readonly vi: { restoreAllMocks(): void };
    readonly beforeAll: Hook;
    readonly beforeEach: Hook;
  };
  /** Vitest 1 to 3 have the first, and later ones the second. */
  readonly __vitest_mocker__?: {
    readonly executor?: { executeId(id: string): Promise<Module> };
    readonly moduleRunner?: { import(id: string): Promise<Module>; readonly evaluator: object };
  };
}

export type Module = Readonly<Record<string, unknown>>;

export interface WorkerState {
  readonly providedContext: { readonly [SETTINGS_KEY]: WorkerSettings };
  readonly config: {
    readonly testNamePattern?: unknown;
    readonly tagsFilter?: readonly unknown[];
    readonly coverage: { readonly enabled?: boolean; readonly provider?: string };
    readonly snapshotOptions: {
      readonly updateSnapshot: string;
      readonly snapshotEnvironment: { readSnapshotFile(path: string): unknown };
    };
  };
  readonly environment: {
    readonly name: string;
    readonly viteEnvironment?: string;
    readonly transformMode?: string;
  };
  /** From Vitest 3 on, each file comes with the filters that apply to it alone. */
  readonly ctx: { readonly files: readonly (string | Readonly<Record<string, unknown>>)[] };
  /** From Vitest 4 on. */
  readonly evaluatedModules?: {
    getModuleById(id: string): { readonly meta?: { code?: string; sourceMap?: string } } | undefined;
  };
}

/** The hooks of Vitest's `VitestRunner`. */
export interface TestRunner {
  importFile(path: string, source: 'collect' | 'setup'): unknown;
  onBeforeCollect?(paths: string[]): unknown;
  onAfterRunSuite?(suite: unknown): unknown;
  onAfterRunFiles?(files: unknown[]): unknown;
}

export type TestRunnerClass = new (config: unknown) => TestRunner;
