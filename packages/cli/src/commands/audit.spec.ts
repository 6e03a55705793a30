import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { schemaErrors } from '@nx-impact/testing/output-schemas';
import { createRepository, projectRoot, scratchFolder } from '@nx-impact/testing/repository';

const json = JSON.stringify;
const spec = (name: string) => `test('works', () => expect(require('./${name}').${name}()).toBe('${name}'));`;

function workspace(options: object) {
  const repository = createRepository(
    {
      'package.json': json({ name: 'workspace', private: true }),
      'nx.json': json({ plugins: [{ plugin: 'nx-impact', options }] }),
      'lib/project.json': json({
        name: 'lib',
        targets: { test: { command: 'jest', options: { cwd: 'lib' } } },
      }),
      'lib/settings.js': `exports.load = () => require('./settings.json');`,
      'lib/jest.config.js': `module.exports = require('./settings').load();`,
      'lib/settings.json': json({
        transform: {},
        moduleNameMapper: { '^@testing/(.*)': '<rootDir>/$1' },
        collectCoverage: true,
        collectCoverageFrom: ['one.js', 'two.js'],
        coverageThreshold: { global: { functions: 100 } },
      }),
      'lib/one.js': `exports.one = () => 'one';`,
      'lib/two.js': `exports.two = () => 'two';`,
      'lib/one.spec.js': spec('one'),
      // Without the specs that it imports, this one would fail anyway, and its miss would be set aside.
      'lib/two.spec.js': `require('./helpers.spec');\n${spec('two')}`,
      'lib/lend.js': `require('@testing/aliased.spec');`,
      'lib/aliased.spec.js': `test('lends', () => expect(1).toBe(1));`,
      'lib/helpers.spec.js': `require('./lend'); test('helps', () => expect(1).toBe(1));`,
    },
    { borrowModules: false },
  );
  const modules = join(repository.root, 'node_modules');
  mkdirSync(modules);
  for (const name of ['.bin', 'jest', 'nx'])
    symlinkSync(join(projectRoot, 'node_modules', name), join(modules, name));
  symlinkSync(projectRoot, join(modules, 'nx-impact'));
  return repository;
}

test('a selection that ignores too much is caught, a failing test is set aside, and nothing is left behind', () => {
  const { cli, git, write } = workspace({ ignore: ['lib/two.js'] });
  write({ 'lib/red.spec.js': `test('is red', () => expect('made-up token').toBe(2));` });
  const TMPDIR = scratchFolder();
  const { status, stdout, stderr } = cli(['audit', '--json'], { TMPDIR, NX_ISOLATE_PLUGINS: 'false' });

  expect({ status, stderr }).toMatchObject({ status: 1 });
  expect(schemaErrors('audit', JSON.parse(stdout))).toEqual([]);
  expect(JSON.parse(stdout)).toMatchObject({
    schemaVersion: 1,
    testFiles: 5,
    // The helper of the config is not among them.
    functions: { length: 2 },
    misses: [
      { file: 'lib/two.spec.js', function: 'lib/two.js#two', output: expect.stringContaining('broken by') },
    ],
    setAside: [{ file: 'lib/red.spec.js', reason: 'already-failing' }],
    control: { file: 'lib/one.spec.js' },
  });
  expect([stdout, stderr].map((text) => text.includes('made-up token'))).toEqual([false, true]);
  expect(git('status', '--porcelain')).toBe('?? lib/red.spec.js');
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('nx-impact'))).toEqual([]);
});

test('a count that is no positive number is refused', () => {
  const { status, stderr } = workspace({}).cli(['audit', '--count', '0']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Give a whole number from 1 to 1000.')]);
});
