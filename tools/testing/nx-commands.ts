import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { nxScript } from '@nx-impact/plugin/tasks/installed-nx';
import { SHARED_SELECTION_INPUT } from '@nx-impact/plugin/wiring';
import { createInstalledRepository, logsRun } from './installed';
import { bin, cleanEnv, type Files } from './repository';

/** An `nx.json` as `init` leaves it. `options` are the plugin's. */
export function wiredNxJson(options: object = {}, more: object = {}): string {
  return JSON.stringify({
    neverConnectToCloud: true,
    plugins: [{ plugin: 'nx-impact', options }],
    namedInputs: { impactSelection: SHARED_SELECTION_INPUT },
    targetDefaults: { test: { cache: true, inputs: ['default', '^default', 'impactSelection'] } },
    ...more,
  });
}

export interface JestProject {
  /** What the target `test` has besides its command. */
  readonly test?: object;
  /** Other targets. */
  readonly targets?: object;
  readonly config?: object;
  readonly implicitDependencies?: readonly string[];
}

/** A project whose name is its folder, with a wired Jest. */
export function jestProject(name: string, { test, targets, config, ...rest }: JestProject = {}): Files {
  const all = { test: { command: 'jest', options: { cwd: name }, ...test }, ...targets };
  return {
    [`${name}/project.json`]: JSON.stringify({ name, targets: all, ...rest }),
    [`${name}/jest.config.js`]: `module.exports = ${JSON.stringify({ filter: 'nx-impact/jest', transform: {}, ...config })};`,
  };
}

/** A test file that records its run under `name`, and passes if `condition` holds. */
export function testThat(name: string, condition: string): string {
  return `test('${name}', () => { ${logsRun(name)} expect(${condition}).toBe(true); });`;
}

/** A workspace in which Nx and this package's command can be started. Arguments are parted by spaces. */
export function createNxWorkspace(files: Files) {
  const repository = createInstalledRepository({ 'package.json': '{ "name": "root" }', ...files });
  // Plugins in Nx's own process spare a process each.
  const env = { NX_ISOLATE_PLUGINS: 'false', NX_CACHE_DIRECTORY: join(repository.root, '.nx/cache') };
  const start =
    (script: string) =>
    (line: string, more: Record<string, string> = {}) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...line.split(' ')], {
        cwd: repository.root,
        encoding: 'utf8',
        env: cleanEnv({ ...env, ...more }),
      });
      return { status, output: stripVTControlCharacters(stdout + stderr), ran: repository.takeRuns() };
    };
  /** Takes back all edits. Nx's cache stays. */
  const reset = () => {
    repository.git('checkout', '.');
    repository.git('clean', '-fdxq', '--exclude=node_modules', '--exclude=.nx');
  };
  return { ...repository, reset, nx: start(nxScript(repository.root)), impact: start(bin) };
}
