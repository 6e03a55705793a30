import { Inherent, Unsupported } from '../probe/child/unsupported';
import type { PoolOptions, TestConfig } from './api';

const KNOWN_POOLS = ['threads', 'forks', 'vmThreads', 'vmForks', 'typescript'];
/** These give each file a context, but keep their workers, and so one `process.env`. */
const REUSING_POOLS = ['vmThreads', 'vmForks'];

function poolsOf({ pool, poolMatchGlobs = [] }: TestConfig): string[] {
  return [pool, ...poolMatchGlobs.map(([, name]) => name)];
}

/** Whether a project's options or the root's win differs between versions, so those of both count. */
export function poolOptionsOf(config: TestConfig, shared: TestConfig): PoolOptions[] {
  return poolsOf(config).flatMap((pool) =>
    [config, shared].flatMap(({ poolOptions }) => poolOptions?.[pool] ?? []),
  );
}

export function whyUnisolated(config: TestConfig, shared: TestConfig): Error | undefined {
  const pools = poolsOf(config);
  if (config.browser?.enabled || pools.includes('browser'))
    return new Inherent('Vitest runs these tests in a browser, which cannot be narrowed.');
  if (config.poolRunner || !pools.every((pool) => KNOWN_POOLS.includes(pool)))
    return new Unsupported('Its custom Vitest pool may not isolate test files: use threads or forks.');
  const settings = [config, shared].filter((own) => !hasContextForEachFile(own));
  if ([...settings, ...poolOptionsOf(config, shared)].some(({ isolate }) => isolate === false))
    return new Unsupported('Its test files are not isolated from each other: remove isolate: false.');
  return undefined;
}

/**
 * From Vitest 4 on, `isolate` is always off for the pools that use `vm`. With one worker, Vitest 4 then runs all files in
 * one context. Vitest 5, the first with `fsModuleCache` at the top of its settings, does not.
 */
function hasContextForEachFile(config: TestConfig): boolean {
  return 'fsModuleCache' in config && poolsOf(config).every((pool) => REUSING_POOLS.includes(pool));
}

export function refuseUnisolated(config: TestConfig, shared: TestConfig): void {
  const refusal = whyUnisolated(config, shared);
  if (refusal) throw refusal;
}

/** The setting by which test files get modules of their own, but one global scope or one set of variables. */
export function sharingSetting(config: TestConfig, shared: TestConfig): string | undefined {
  const options = poolOptionsOf(config, shared);
  if (options.some(({ singleFork }) => singleFork)) return 'singleFork';
  if (options.some(({ singleThread }) => singleThread)) return 'singleThread';
  return poolsOf(config).find((pool) => REUSING_POOLS.includes(pool));
}
