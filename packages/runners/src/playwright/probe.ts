// The entry of the child process that asks the installed Playwright for its resolved settings.
import { resolve } from 'node:path';
import type { FullConfig } from '@playwright/test';
import { attempt } from '@nx-impact/core/model';
import { installed, type InstalledPackage } from '../probe/child/installed';
import { recording } from '../probe/child/recording';
import { serveProbe } from '../probe/child/serve';
import { OWN_SHARD, Unsupported } from '../probe/child/unsupported';
import { ENTRY, WIRED_KEY } from './entry';
import { argumentsOfExecutor, type Flags, readFlags } from './flags';
import { namedProjects, withDependencies } from './projects';
import { type LoadedConfig, toSuite } from './suite';

/** The first version that takes a list of global setups. */
const OLDEST_MINOR = 49;

serveProbe(async ({ start }) => {
  const flags = readFlags('args' in start ? start.args.slice(1) : argumentsOfExecutor(start.options));
  if (flags.partial === '--shard') throw new Unsupported(OWN_SHARD);
  if (flags.partial) {
    const remedy = 'remove it, or say the same in the Playwright config';
    throw new Unsupported(`With ${flags.partial}, a spec file does not run whole: ${remedy}.`);
  }
  const testPackage = attempt(() => installed('@playwright/test', process.cwd()));
  const playwright = installed('playwright', testPackage ?? process.cwd());
  const [major, minor] = playwright.version;
  if (major === 1 && minor < OLDEST_MINOR)
    throw new Unsupported(`Playwright 1.${minor} is too old: use 1.${OLDEST_MINOR} or later.`);

  // It decides whether the browser is one that can be recorded.
  recording.variables.add('PW_TEST_CONNECT_WS_ENDPOINT');
  const loaded = await loadConfig(playwright, flags);
  const { config } = loaded;
  if (config.shard) throw new Unsupported(OWN_SHARD);
  const projects = withDependencies(namedProjects(flags.projects, config.projects), config.projects);
  return {
    enforcesCoverage: false,
    missingWiring: missingWiring(config),
    records: WIRED_KEY in config,
    suites: projects.map((project) => toSuite(project, loaded, flags)),
  };
});

function loadConfig(playwright: InstalledPackage, { config, tsconfig }: Flags): Promise<LoadedConfig> {
  // Later versions bundle the folder into one module.
  const loader =
    attempt(() => playwright.require('./lib/common/configLoader')) ??
    playwright.require('./lib/common').configLoader;
  // Playwright refuses to be loaded twice, as it is when one probe serves two installations.
  Reflect.deleteProperty(process, '__pw_initiator__');
  const overrides = { tsconfig: tsconfig && resolve(tsconfig) };
  return loader.loadConfig(loader.resolveConfigLocation(config), overrides);
}

function missingWiring(config: FullConfig): string | undefined {
  return WIRED_KEY in config
    ? undefined
    : `Wrap the export of the Playwright config in withNxImpact() from '${ENTRY}'.`;
}
