// The entry `nx-impact/jest/record`, for Jest's `filter` option. Configs load it too, so it stays light.
import { setImmediate } from 'node:timers/promises';
import type { Config } from '@jest/types';
import { bundlePath } from '@nx-impact/core/model';
import { ENTRY } from './entries';
import { entryOf } from './filter';
import { interceptSearch, type Search } from './narrow-internals';
import type { Test } from './run/jest-types';

interface Round {
  readonly searches: Promise<Search>[];
  readonly choice: Promise<(tests: readonly Test[]) => Test[]>;
}

const rounds = new WeakMap<Config.GlobalConfig, Round>();

async function narrowSearch(
  globalConfig: Config.GlobalConfig,
  search: () => Promise<Search>,
): Promise<Search> {
  const isWatching = globalConfig.watch || globalConfig.watchAll;
  if (isWatching || !process.env['NX_WORKSPACE_ROOT']) return search();

  const round = rounds.get(globalConfig) ?? beginRound(globalConfig);
  rounds.set(globalConfig, round);
  const found = search();
  round.searches.push(found);
  const [result, choose] = await Promise.all([found, round.choice]);
  return { ...result, tests: choose(result.tests) };
}

/** Jest searches once for each project of its config, all in one turn of the event loop. */
function beginRound(globalConfig: Config.GlobalConfig): Round {
  const searches: Promise<Search>[] = [];
  const choice = setImmediate().then(async () => {
    const tests = (await Promise.all(searches)).flatMap((search) => search.tests);
    // Loaded here, the runner is kept from the transformers that Jest would load it with.
    const runner: typeof import('./run/runner') = require(bundlePath('jest-runner'));
    return runner.prepareRun(globalConfig, tests);
  });
  return { searches, choice };
}

/** The filter itself keeps every file. A config may load this module before Jest has loaded what searches. */
const entry = entryOf(
  ENTRY,
  async (_, first) => first(),
  () => interceptSearch(narrowSearch),
);

export = entry;
// The bundle replaces this object afterwards, but Node finds the names that an ES module may import by this form.
module.exports.withNxImpact = entry.withNxImpact;
