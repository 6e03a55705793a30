// The shapes that Jest 29 and 30 share, from its documented interface for runners.
import type { Config } from '@jest/types';

export type { Test, TestContext, TestResult } from '@jest/test-result';

export type Listener = (payload: readonly unknown[]) => void | Promise<void>;

export interface JestRunner {
  readonly isSerial?: boolean;
  on(event: string, listener: Listener): () => void;
  runTests(tests: readonly unknown[], watcher: unknown, options: { readonly serial: boolean }): Promise<void>;
}

export type RunnerClass = new (global: Config.GlobalConfig, context: unknown, options: unknown) => JestRunner;

export function defaultExportOf<Value>(module: { __esModule?: boolean; default?: Value }): Value {
  return (module.__esModule ? module.default : module) as Value;
}
