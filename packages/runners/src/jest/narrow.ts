// The entry `nx-impact/jest`, for Jest's `filter` option.
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { announce } from '../narrowing/announce';
import { claimTask, type Claim } from '../narrowing/claim';
import { reportOutcomes, wantsOutcomes } from '../outcome/channel';
import { mapConfig } from '../wiring/map-config';
import { dropThresholds, observeResults } from './narrow-internals';

interface Filtered {
  /** Jest 30 looks for paths in this list, and Jest 29 for objects. */
  readonly filtered: readonly (string | { readonly test: string })[];
}

const offers: Promise<readonly string[]>[] = [];
let decision: Promise<ReadonlySet<string>> | undefined;

function filter(testPaths: string[]): Promise<Filtered> {
  return narrow(testPaths, () => ({ filtered: [...testPaths, ...testPaths.map((test) => ({ test }))] }));
}

/** Takes the skipped files out of what another filter keeps. */
async function narrow(testPaths: string[], first: () => Filtered | Promise<Filtered>): Promise<Filtered> {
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
}

function applyPlan(claim: Claim, offered: ReadonlySet<string>): ReadonlySet<string> {
  if (claim.mode === 'narrow' && claim.task.dropsThresholds && !dropThresholds())
    return applyPlan(
      { ...claim, mode: 'refused', refusal: 'the coverage thresholds could not be turned off' },
      offered,
    );
  if (wantsOutcomes(claim)) observeResults((results) => reportOutcomes(claim, results));

  const listed = claim.mode === 'narrow' ? claim.task.skipped : [];
  const skipped = new Set(
    listed.map((file) => resolve(claim.root, file)).filter((path) => offered.has(path)),
  );
  announce(claim, skipped.size, offered.size);
  // With no file left Jest would fail, and a filter cannot turn on `passWithNoTests`.
  if (skipped.size > 0 && skipped.size === offered.size) process.exit(0);
  return skipped;
}

/** Wires a config whose options are out of reach, such as one that a factory returns, or a filter of the user's own. */
function withNxImpact<Config>(config: Config): Config {
  const wired = mapConfig(config, (own: object) => ({ filter: 'nx-impact/jest', ...own }));
  if (typeof config !== 'function') return wired;
  // Jest hands a filter a list of paths, and a config nothing. A filter may have a `setup` too.
  const either = (...args: unknown[]) =>
    Array.isArray(args[0]) ? narrow(args[0], () => config(...args)) : (wired as typeof config)(...args);
  return Object.assign(either, config);
}

export = Object.assign(filter, { withNxImpact });
// The bundle replaces this object afterwards, but Node finds the names that an ES module may import by this form.
module.exports.withNxImpact = withNxImpact;
