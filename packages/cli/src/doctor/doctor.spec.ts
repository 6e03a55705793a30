import { mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, projectRoot } from '@nx-impact/testing/repository';

const json = JSON.stringify;
const wired = { filter: 'nx-impact/jest' };

function project(name: string, config: object, test: object = {}, others: object = {}) {
  const own = { command: 'jest', options: { cwd: name }, cache: true, inputs: ['impactSelection'], ...test };
  return {
    [`${name}/project.json`]: json({ name, targets: { test: own, ...others } }),
    [`${name}/jest.config.js`]: `module.exports = ${json(config)};`,
    [`${name}/a.spec.js`]: '',
  };
}

const { root, cli, write } = createRepository(
  {
    'package.json': '{}',
    'nx.json': json({ plugins: ['nx-impact'] }),
    ...project(
      'good',
      wired,
      { outputs: ['{projectRoot}/coverage'] },
      {
        report: { command: 'echo', dependsOn: ['test'] },
        e2e: { command: 'cypress run' },
        unit: { command: 'vitest', options: { cwd: 'good' } },
      },
    ),
    'good/vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest'; export default { plugins: [nxImpact()], test: { poolOptions: { forks: { singleFork: true } } } };`,
    ...project('unwired', {}),
    ...project('unhashed', wired, { inputs: ['default'] }),
    ...project('covered', { ...wired, collectCoverage: true, coverageThreshold: { global: { lines: 90 } } }),
    ...project(
      'broken',
      { preset: './missing.js' },
      {},
      { slow: { command: 'jest -c slow.config.js', options: { cwd: 'broken' } } },
    ),
    'broken/slow.config.js': `module.exports = () => new Promise((done) => setTimeout(done, 200, ${json(wired)}));`,
  },
  { borrowModules: false },
);

beforeAll(() => {
  const installed = realpathSync(join(projectRoot, 'node_modules'));
  mkdirSync(join(root, 'node_modules'));
  for (const name of readdirSync(installed).filter((each) => !/^(\.|nx-impact$)/.test(each))) {
    symlinkSync(join(installed, name), join(root, 'node_modules', name), 'junction');
  }
  symlinkSync(projectRoot, join(root, 'node_modules/nx-impact'), 'junction');
});

test('a config that took too long is no matter for init, and is loaded again by the next check', () => {
  const hurried = cli(['doctor', '--target', 'slow'], { NX_IMPACT_CONFIG_TIMEOUT: '0.1' });
  expect(hurried.stdout).toContain('did not load within');
  expect(hurried.stdout).not.toContain('nx-impact:init');
  expect(cli(['doctor', '--target', 'slow']).status).toBe(0);
});

test('each target is active, or says what keeps it from being narrowed', () => {
  const { status, stdout } = cli(['doctor', '--json']);
  const only = (text: string) => [expect.stringContaining(text)];
  expect(JSON.parse(stdout)).toMatchObject({
    schemaVersion: 1,
    targets: [
      { project: 'broken', target: 'slow', status: 'active' },
      { project: 'broken', status: 'off', problems: only('does not load') },
      { project: 'covered', status: 'off', problems: only('collects coverage') },
      { project: 'good', target: 'e2e', status: 'whole', problems: only('End-to-end') },
      {
        target: 'test',
        status: 'active',
        runner: 'jest',
        testFiles: 1,
        problems: [],
        notes: [...only('good:report'), ...only('run init again to add recording')],
      },
      { target: 'unit', status: 'active', runner: 'vitest', problems: [], notes: only('singleFork') },
      { project: 'unhashed', status: 'off', problems: only('add "impactSelection"') },
      { project: 'unwired', status: 'off', problems: only("filter: 'nx-impact/jest/record'") },
    ],
    notes: only('nx-impact:init'),
  });
  expect(status).toBe(1);
});

test('what a config threw goes to standard error alone', () => {
  const { stdout, stderr } = cli(['doctor', '--target', 'test']);
  expect(stderr).toMatch(/The config of broken:test threw: .*missing\.js/);
  expect(stdout).not.toContain('missing.js');
});

test('a target that can never be narrowed does not fail the check', () => {
  const { status, stdout } = cli(['doctor', '--target', 'unit,e2e'], { NX_IMPACT: 'off' });
  expect(stdout).toContain('1 of 2 test targets narrowed, 0 to fix.');
  expect(stdout).toContain('NX_IMPACT=off is set');
  expect(status).toBe(0);
});

test('nothing is narrowed without the plugin', () => {
  write({ 'nx.json': json({ namedInputs: { impactSelection: [] } }) });
  const { status, stdout } = cli(['doctor', '--target', 'unit']);
  expect(stdout).toContain('The plugin is not registered');
  expect(status).toBe(1);
});
