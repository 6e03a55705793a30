// The entry `nx-impact/jest`, for Jest's `filter` option.
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { announce } from '../narrowing/announce';
import { claimTask, type Claim } from '../narrowing/claim';
import { recordShadow } from '../narrowing/shadow-record';
import { mapConfig } from '../wiring/map-config';
import { dropThresholds, observeResults } from './narrow-internals';

const offered = new Set<string>();
let decision: Promise<ReadonlySet<string>> | undefined;

async function filter(testPaths: string[]): Promise<{ filtered: unknown[] }> {
  const claim = claimTask();
  for (const path of testPaths) offered.add(path);
  // Jest calls the filter once for each project of its config, all in one turn of the event loop.
  const skipped = claim && (await (decision ??= setImmediate().then(() => decide(claim))));
  const kept = testPaths.filter((path) => !skipped?.has(path));
  // Jest 30 looks for paths in this list, and Jest 29 for objects.
  return { filtered: [...kept, ...kept.map((test) => ({ test }))] };
}

function decide(claim: Claim): ReadonlySet<string> {
  if (claim.mode === 'narrow' && claim.task.dropsThresholds && !dropThresholds())
    return decide({ ...claim, mode: 'refused', refusal: 'the coverage thresholds could not be turned off' });
  if (claim.mode === 'shadow') observeResults((results) => recordShadow(claim, results));

  const listed = claim.mode === 'narrow' ? claim.task.skipped : [];
  const skipped = new Set(
    listed.map((file) => resolve(claim.root, file)).filter((path) => offered.has(path)),
  );
  announce(claim, skipped.size, offered.size);
  // With no file left Jest would fail, and a filter cannot turn on `passWithNoTests`.
  if (skipped.size > 0 && skipped.size === offered.size) process.exit(0);
  return skipped;
}

/** Sets the filter in a config whose options are out of reach, such as one that a factory returns. */
function withNxImpact<Config>(config: Config): Config {
  return mapConfig(config, (own: object) => ({ filter: 'nx-impact/jest', ...own }));
}

export = Object.assign(filter, { withNxImpact });
// The bundle replaces this object afterwards, but Node finds the names that an ES module may import by this form.
module.exports.withNxImpact = withNxImpact;
