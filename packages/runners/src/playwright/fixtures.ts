// Specs import Playwright's own `test`, so the recorder's fixtures are added to that. It takes Playwright's internals,
// and without them nothing is recorded.
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { TestInfo, WorkerInfo } from '@playwright/test';
import { wrap } from '../record/process/wrap';

export interface Boundaries {
  /** Each runs `work`, and has to do so whatever else fails. */
  aroundWorker(info: WorkerInfo, work: () => Promise<void>): Promise<void>;
  /** A test, or a hook that runs once for several. */
  aroundTest(info: TestInfo, work: () => Promise<void>): Promise<void>;
  /** These enclose the set-up of a user's fixture that is kept for the worker's later tests. */
  beforeWorkerFixture(): Promise<void>;
  afterWorkerFixture(): Promise<void>;
  /** These enclose its teardown. */
  beforeTeardown(): Promise<void>;
  afterTeardown(): Promise<void>;
}

type Use = (value?: unknown) => Promise<void>;
type Fixture = (fixtures: object, use: Use, info: WorkerInfo | TestInfo) => unknown;

interface TestType {
  readonly fixtures: { readonly fixtures: object; readonly location: unknown }[];
  readonly test: { extend: unknown };
}

export function addFixtures(boundaries: Boundaries): void {
  const { test } = createRequire(realpathSync(process.argv[1] ?? ''))('playwright/test');
  const symbol = Object.getOwnPropertySymbols(test).find(({ description }) => description === 'testType');
  const root: TestType | undefined = symbol && test[symbol];
  const prototype = root && Object.getPrototypeOf(root);
  if (!root || !Array.isArray(root.fixtures) || typeof prototype._extend !== 'function') return;

  // Playwright reads a fixture's needs from the text of its first parameter.
  /* eslint-disable no-empty-pattern */
  const worker = ({}, use: Use, info: WorkerInfo) => boundaries.aroundWorker(info, use);
  const each = ({}, use: Use, info: TestInfo) => boundaries.aroundTest(info, use);
  /* eslint-enable no-empty-pattern */
  const fixtures = {
    _nxImpactWorker: [worker, { scope: 'worker', auto: true, box: true, timeout: 0 }],
    _nxImpactTest: [each, { auto: 'all-hooks-included', box: true, timeout: 0 }],
  };
  // With the location of Playwright's own fixtures, reports leave these out too.
  root.fixtures.push({ fixtures, location: root.fixtures.at(-1)?.location });

  wrap(prototype, '_extend', (call, [location, given]) => {
    const watched = Object.entries(given).map(([name, value]) => [name, watch(value, boundaries)]);
    return call(location, typeof given === 'function' ? given : Object.fromEntries(watched));
  });
  // The root's `extend` was bound to the method as it was before.
  const rebound: TestType = new prototype.constructor(root.fixtures);
  test.extend = rebound.test.extend;
}

/** A fixture that overrides another inherits its scope, so the scope shows only when it is called. */
function watch(definition: unknown, boundaries: Boundaries): unknown {
  const isTuple = Array.isArray(definition) && definition.length === 2;
  if (isTuple && definition[1]?.scope === 'worker') return [watch(definition[0], boundaries), definition[1]];
  if (typeof definition !== 'function') return definition;

  const fixture = definition as Fixture;
  const watched: Fixture = async (fixtures, use, info) => {
    if ('testId' in info) return fixture(fixtures, use, info);
    await boundaries.beforeWorkerFixture();
    const watchedUse: Use = async (value) => {
      await boundaries.afterWorkerFixture();
      await use(value);
      await boundaries.beforeTeardown();
    };
    await fixture(fixtures, watchedUse, info);
    return boundaries.afterTeardown();
  };
  return Object.assign(watched, { toString: () => String(fixture) });
}
