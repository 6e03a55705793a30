// Narrowing through Jest's `filter` option alone, which sees nothing but paths.
import { setImmediate } from 'node:timers/promises';
import { announce } from '../narrowing/announce';
import { claimTask, type Claim } from '../narrowing/claim';
import { reportOutcomes, wantsOutcomes } from '../outcome/channel';
import { mapConfig } from '../wiring/map-config';
import { observeResults } from './narrow-internals';
import { skippedAmong } from './skipped';

export interface Filtered {
  /** Jest 30 looks for paths in this list, and Jest 29 for objects. */
  readonly filtered: readonly (string | { readonly test: string })[];
}

/** Takes the skipped files out of what `first`, another filter, keeps. */
type Narrow = (testPaths: string[], first: () => Filtered | Promise<Filtered>) => Promise<Filtered>;

type Entry = ((testPaths: string[]) => Promise<Filtered>) & { withNxImpact<Config>(config: Config): Config };

/** What the module `specifier` exports. `setup` is called before Jest searches for tests, and maybe earlier too. */
export function entryOf(specifier: string, narrow: Narrow, setup = () => {}): Entry {
  const filter = (testPaths: string[]) =>
    narrow(testPaths, () => ({ filtered: [...testPaths, ...testPaths.map((test) => ({ test }))] }));

  /** Wires a config whose options are out of reach, such as one that a factory returns, or a filter of the user's own. */
  function withNxImpact<Config>(config: Config): Config {
    setup();
    const wired = mapConfig(config, (own: object) => ({ filter: specifier, ...own }));
    if (typeof config !== 'function') return wired;
    // Jest hands a filter a list of paths, and a config nothing. A filter may have a `setup` too.
    const either = (...args: unknown[]) =>
      Array.isArray(args[0]) ? narrow(args[0], () => config(...args)) : (wired as typeof config)(...args);
    return Object.assign(either, config);
  }
  return Object.assign(filter, { withNxImpact, setup });
}

const offers: Promise<readonly string[]>[] = [];
let decision: Promise<ReadonlySet<string>> | undefined;

export const narrowPaths: Narrow = async (testPaths, first) => {
  const claim = claimTask();
  const result = Promise.resolve(first());
  if (!claim) return result;
  const pathOf = (entry: Filtered['filtered'][number]) => (typeof entry === 'string' ? entry : entry.test);
  offers.push(
    result.then(({ filtered }) => {
      const kept = new Set(filtered.map(pathOf));
      return testPaths.filter((path) => kept.has(path));
    }),
  );
  // Jest calls the filter once for each project of its config, all in one turn of the event loop.
  decision ??= setImmediate().then(async () => applyPlan(claim, new Set((await Promise.all(offers)).flat())));
  const [skipped] = await Promise.all([decision, offers.at(-1)]);
  return { filtered: (await result).filtered.filter((entry) => !skipped.has(pathOf(entry))) };
};

function applyPlan(claim: Claim, offered: ReadonlySet<string>): ReadonlySet<string> {
  if (wantsOutcomes(claim)) observeResults((results) => reportOutcomes(claim, results));
  const skipped = new Set(skippedAmong(claim, offered).keys());
  announce(claim, skipped.size, offered.size);
  // With no file left Jest would fail, and a filter cannot turn on `passWithNoTests`.
  if (skipped.size > 0 && skipped.size === offered.size) process.exit(0);
  return skipped;
}
