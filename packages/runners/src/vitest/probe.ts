// The entry of the child process that asks the installed Vitest for its resolved settings.
import { pathToFileURL } from 'node:url';
import { installed } from '../probe/child/installed';
import { serveProbe } from '../probe/child/serve';
import { OWN_SHARD, Unsupported } from '../probe/child/unsupported';
import { viteConfigOf, type VitestNode } from './api';
import { startVitest } from './start';
import { loadPostcss } from './styles';
import { toSuite } from './suite';
import { writesTestReport } from './task/reports';
import { recordContainerConfigs } from './vite';

const PLUGIN_NAME = 'nx-impact';
const WIRING = `Add nxImpact() from 'nx-impact/vitest' to the plugins of the Vitest config, and of each of its projects.`;

serveProbe(async (request) => {
  const installation = installed('vitest', process.cwd());
  const { version, require: load } = installation;
  if (version[0] < 1) throw new Unsupported('This Vitest is too old: use version 1 or later.');
  const node: VitestNode = await import(pathToFileURL(load.resolve('./dist/node.js')).href);
  const { vitest, filters } = await startVitest(node, request);
  try {
    const { coverage, changed, related, shard, cliOptions } = vitest.config;
    if (changed || related) throw new Unsupported('Vitest already chooses the tests: remove --changed.');
    if (cliOptions?.lastFailed || cliOptions?.sinceLastRun)
      throw new Unsupported('Vitest already chooses the tests: remove --lastFailed and --sinceLastRun.');
    if (shard) throw new Unsupported(OWN_SHARD);
    const limits = Object.entries(coverage.thresholds ?? {});
    const hasCoverageThresholds = limits.some(
      ([name, limit]) => limit && !['perFile', 'autoUpdate'].includes(name),
    );
    // From 3.1 on, only the plugins of each project can narrow it. Before, only the root's sequencer can.
    const narrowsByProject = version[0] > 3 || (version[0] === 3 && version[1] >= 1);
    const isWired = (narrowsByProject ? vitest.projects : [vitest]).every((owner) =>
      viteConfigOf(owner).plugins.some(({ name }) => name === PLUGIN_NAME),
    );
    await recordContainerConfigs(vitest, installation);
    for (const project of vitest.projects) await loadPostcss(viteConfigOf(project), installation);
    return {
      enforcesCoverage: hasCoverageThresholds && Boolean(coverage.enabled),
      hasCoverageThresholds,
      records: isWired,
      // A file whose coverage cannot be carried runs.
      carriesCoverage: isWired,
      writesReports: Boolean(coverage.enabled) || writesTestReport(vitest),
      missingWiring: isWired ? undefined : WIRING,
      suites: vitest.projects.map((project) => toSuite(project, vitest, filters, request)),
    };
  } finally {
    await vitest.close();
  }
});
