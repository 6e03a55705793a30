import type { Compiled } from '../scripts';
import { watchStringified } from './watch-text';
import { cloneWith, watchVariables } from './watch-variables';
import { wrap } from './wrap';

/** Adds the hooks that a sandbox with its own `process` and `Function` needs. The result is `watchStringified`'s. */
export function watchSandbox(global: typeof globalThis): (modules: readonly Compiled[]) => string[] {
  watchVariables(global.process);
  wrap(global, 'structuredClone', cloneWith);
  return watchStringified(global);
}
