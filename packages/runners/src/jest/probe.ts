// The entry of the child process that asks the installed Jest for its resolved settings.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Config } from '@jest/types';
import { attempt } from '@nx-impact/core/model';
import { installed, type InstalledPackage } from '../probe/child/installed';
import { fromRoot, root } from '../probe/child/paths';
import { serveProbe } from '../probe/child/serve';
import { OWN_SHARD, Unsupported } from '../probe/child/unsupported';
import type { ProbeRequest } from '../probe/protocol';
import { ENTRY, STATIC_ENTRY } from './entries';
import { writesReports } from './reports';
import { toSuite } from './suite';

const OLDEST_MAJOR = 29;
const OWN_SELECTIONS = [
  'onlyChanged',
  'changedSince',
  'lastCommit',
  'findRelatedTests',
  'onlyFailures',
] as const;

serveProbe(async (request) => {
  const cli = installed('jest-cli', installed('jest', process.cwd()));
  if (cli.version[0] < OLDEST_MAJOR)
    throw new Unsupported(`Jest ${cli.version[0]} is too old: use ${OLDEST_MAJOR} or later.`);
  process.env['NODE_ENV'] ??= 'test';
  // Checking the types of a config takes seconds, and cannot change its value.
  process.env['TS_NODE_TRANSPILE_ONLY'] = 'true';

  const { argv, projects } = await invocation(request, cli);
  const jestConfig: typeof import('jest-config') = installed('jest-config', cli).require('./');
  const { globalConfig, configs } = await jestConfig.readConfigs(argv, projects);
  const ownSelection = OWN_SELECTIONS.find((option) => globalConfig[option]);
  if (ownSelection)
    throw new Unsupported(`Jest already chooses the tests, through ${ownSelection}: remove that option.`);
  if (globalConfig.shard) throw new Unsupported(OWN_SHARD);

  const hasCoverageThresholds = Object.values(globalConfig.coverageThreshold ?? {}).some((limits) =>
    Object.values(limits ?? {}).some(Boolean),
  );
  const collects = [globalConfig, ...configs].some(
    (config) => 'collectCoverage' in config && config.collectCoverage,
  );
  const wiring = wiringOf(globalConfig);
  // The static filter skips files whatever they would have covered.
  const losesCoverage = wiring.missingRecording !== undefined;
  return {
    enforcesCoverage: collects && (hasCoverageThresholds || losesCoverage),
    hasCoverageThresholds,
    ...wiring,
    writesReports: writesReports(globalConfig),
    suites: configs
      .filter((config) => isChosen(config, argv))
      .map((config) => toSuite(config, globalConfig, argv, cli, request)),
  };
});

async function invocation({ start }: ProbeRequest, cli: InstalledPackage) {
  if ('args' in start) {
    const argv: Config.Argv =
      start.args.length > 0 ? await parseArgs(start.args, cli) : { _: [], $0: 'jest' };
    return { argv, projects: argv.projects ?? [process.cwd()] };
  }
  // This is what Nx's executor does with its options.
  const { jestConfig, codeCoverage, testFile, setupFile, ...rest } = start.options;
  const given = JSON.parse(process.env['TS_NODE_COMPILER_OPTIONS'] ?? '{}');
  const compilerOptions = {
    ...given,
    moduleResolution: 'Node10',
    module: 'commonjs',
    customConditions: null,
  };
  process.env['TS_NODE_COMPILER_OPTIONS'] = JSON.stringify(compilerOptions);
  const argv = {
    ...rest,
    coverage: codeCoverage,
    nxSetupFile: setupFile,
    _: testFile ? [String(testFile)] : [],
    $0: 'jest',
  };
  return { argv: argv as Config.Argv, projects: [resolve(root, String(jestConfig))] };
}

async function parseArgs(args: readonly string[], cli: InstalledPackage): Promise<Config.Argv> {
  // Jest 29 exports its options, but not the function that applies them.
  const { yargsOptions } = cli.require('./');
  const argv = await cli.require('yargs')(args).options(yargsOptions).exitProcess(false).parseAsync();
  return Object.fromEntries(Object.entries(argv).filter(([name]) => !name.includes('-'))) as Config.Argv;
}

function isChosen(
  { displayName }: Config.ProjectConfig,
  { selectProjects, ignoreProjects }: Config.Argv,
): boolean {
  const name = displayName?.name ?? '';
  return (selectProjects?.includes(name) ?? true) && !ignoreProjects?.includes(name);
}

function wiringOf({ filter, skipFilter, rootDir }: Config.GlobalConfig) {
  if (skipFilter) return { missingWiring: 'Remove skipFilter from the Jest options.' };
  if (!filter) return { missingWiring: `Add filter: '${ENTRY}' to the Jest config.` };
  const resolveEntry = (entry: string) =>
    attempt(() => createRequire(resolve(rootDir, 'index.js')).resolve(entry));
  const entries = [ENTRY, STATIC_ENTRY];
  // A filter of the user's own names the entry whose wrapper it uses.
  const used =
    entries.find((entry) => resolveEntry(entry) === filter) ??
    entries.find((entry) => readFileSync(filter, 'utf8').includes(entry));
  if (used === ENTRY) return { records: true, carriesCoverage: true };
  if (used)
    return {
      missingRecording: `Its filter, ${STATIC_ENTRY}, does not record: run init again to add recording.`,
    };
  return {
    missingWiring: `Jest takes one filter: wrap the export of ${fromRoot(filter)} in withNxImpact() from '${ENTRY}'.`,
  };
}
