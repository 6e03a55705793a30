import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '@nx-impact/testing/repository';
import { describeTargets, reasonOf, suiteOf } from '@nx-impact/testing/test-targets';
import { configErrors } from './config-errors';

const projects = (command: string, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, { test: command }]));

afterEach(() => delete process.env.NX_IMPACT_CONFIG_TIMEOUT);

test('a config that throws or exits runs whole, and one that prints or meddles harms no other', async () => {
  const { root } = createRepository({
    'a/jest.config.js': `require('./broken');`,
    'a/broken.js': `throw new Error('no licence key');`,
    'b/jest.config.js': 'process.exit(0);',
    'c/jest.config.js': `
      console.log('x'.repeat(1e6)); console.error('{'); process.send(null); process.chdir('..');
      process.env.LEAK = '1'; setInterval(() => {}, 1000); module.exports = {};`,
    'c/a.test.js': '',
    'd/jest.config.js': `module.exports = { testMatch: [process.env.LEAK ? 'none' : '**/' + process.env.NX_IMPACT + '.js'] };`,
    'd/off.js': '',
  });
  const targets = await describeTargets(root, projects('jest', ['a', 'b', 'c', 'd']));
  expect(reasonOf(targets['a:test'])).toMatch(/^Its config does not load: /);
  expect(configErrors()).toEqual([{ project: 'a', target: 'test', text: 'no licence key' }]);
  expect(targets['a:test']).toMatchObject({
    configFiles: expect.arrayContaining(['a/jest.config.js', 'a/broken.js']),
  });
  expect(reasonOf(targets['b:test'])).toContain('ends the process');
  expect(suiteOf(targets['c:test']).tests).toEqual(['c/a.test.js']);
  expect(suiteOf(targets['d:test']).tests).toEqual(['d/off.js']);
});

test('a config that hangs runs whole, and leaves nothing in the checkout', async () => {
  process.env.NX_IMPACT_CONFIG_TIMEOUT = '5';
  const { root, git } = createRepository({ 'a/vitest.config.mjs': 'for (;;);' });
  const targets = await describeTargets(root, projects('vitest', ['a']));
  expect(reasonOf(targets['a:test'])).toContain('did not load within 5 seconds');
  expect(targets['a:test']).toMatchObject({ accidental: true });
  expect(git('status', '--porcelain')).toBe('');
});

test.each([
  ['mjs', `import shared from '../preset.mjs'; export default shared;`],
  ['cjs', `module.exports = require('../preset.mjs').default;`],
])('each .%s config depends on all that a shared ES module reads', async (extension, text) => {
  const { root } = createRepository({
    'preset.mjs': `import { name } from './name.mjs'; export default { displayName: name };`,
    'name.mjs': `import { readFileSync } from 'fs'; export const name = readFileSync(new URL('name.txt', import.meta.url), 'utf8');`,
    'name.txt': 'name',
    [`a/jest.config.${extension}`]: text,
    [`b/jest.config.${extension}`]: text,
  });
  for (const target of Object.values(await describeTargets(root, projects('jest', ['a', 'b'])))) {
    expect(suiteOf(target).configFiles).toEqual(
      expect.arrayContaining(['preset.mjs', 'name.mjs', 'name.txt']),
    );
  }
});

test('what a config throws is neither in its description nor in the cache', async () => {
  const { root } = createRepository({
    'a/jest.config.js': `require('child_process').execSync('false --token ' + 'hunter' + 2);`,
  });
  const targets = await describeTargets(root, projects('jest', ['a']));
  const folder = join(root, '.nx/impact/jest');
  const stored = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
  expect(JSON.stringify(targets)).toContain('does not load');
  expect([JSON.stringify(targets), ...stored].join()).not.toContain('hunter2');
});
