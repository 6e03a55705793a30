// The entry `nx-impact/playwright`. Playwright loads a config in its main process and again in each worker.
import { bundlePath } from '@nx-impact/core/model';
import { mapConfig } from '../wiring/map-config';
import { WIRED_KEY } from './entry';

export { keepSourceMaps } from './vite-plugin';

const PLUGINS_KEY = '@playwright/test';

interface Config {
  readonly globalSetup?: unknown;
  readonly globalTeardown?: unknown;
  readonly [PLUGINS_KEY]?: { readonly plugins?: readonly unknown[] };
}

const COMMAND = /[\\/](playwright|cli)(\.js)?$/;
const WORKER = /[\\/]playwright[\\/]lib[\\/]/;

/** Has Playwright record its spec files, and leave out those whose record holds. It does nothing outside a task of Nx. */
export function withNxImpact<Given>(config: Given): Given {
  return mapConfig(config, (own: Config) => (WIRED_KEY in own ? own : wire(own)));
}

function wire(config: Config): object {
  const [, script = '', verb] = process.argv;
  const isTask = process.env['NX_TASK_TARGET_TARGET'] !== undefined;
  if (isTask && WORKER.test(script) && process.env['TEST_WORKER_INDEX'] !== undefined)
    require(bundlePath('playwright-worker')).recordWorker();
  const added = isTask && COMMAND.test(script) && verb === 'test' ? joinRun(config) : {};
  return { ...config, ...added, [WIRED_KEY]: {} };
}

function joinRun(config: Config): Config {
  const run = bundlePath('playwright-run');
  // Unlike the config's reporters, this one stays when the command line names others. Playwright takes only one.
  process.env['PW_TEST_REPORTER'] ||= run;
  const { globalSetup, globalTeardown, [PLUGINS_KEY]: internal } = config;
  const plugins = [() => require(run).plugin, ...(internal?.plugins ?? [])];
  const setups = [globalSetup ?? [], bundlePath('playwright-setup')].flat();
  return {
    [PLUGINS_KEY]: { ...internal, plugins },
    ...((globalSetup ?? globalTeardown) !== undefined && { globalSetup: setups }),
  };
}
