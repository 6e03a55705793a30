import { createInstalledRepository } from '@nx-impact/testing/installed';
import { recordedTask } from '@nx-impact/testing/recorded-run';

const passes = (body: string, before = '') => `${before}\ntest('it', async () => { ${body} });`;
const computed = (specifier: string) => `${JSON.stringify(specifier.split(/(?<=\/)/))}.join('')`;

/** `reader` is a library that is only loaded, and then takes an export of a module that the test also imports. */
const SHARED = {
  'app/package.json': '{}',
  'app/node_modules/reader/package.json': '{ "name": "reader", "version": "1.0.0" }',
  'app/node_modules/reader/index.js': `globalThis.limit = require(process.cwd() + '/settings.cjs').limit;`,
  'app/settings.cjs': `exports.name = 'shop';\nexports.limit = require('./limits.cjs').most;\nexports.unit = 'kg';\n`,
  'app/limits.cjs': 'exports.most = 10;\n',
  'app/library.test.js': passes(
    `expect([name, limit]).toEqual(['shop', 10]);`,
    `const { name } = require('./settings.cjs'); require('reader');`,
  ),
  'app/other.test.js': passes(`expect(require('./settings.cjs').name).toBe('shop');`),
  'app/tool.mjs': `await import(process.argv[2]).catch(() => {});`,
  'app/plugins/near/index.js': 'exports.size = 1;\n',
  'app/base/far.js': 'exports.size = 1;\n',
};

const RUNNERS = {
  jest: {
    start: ['jest/bin/jest.js', '--runInBand'],
    files: {
      'app/jest.config.js': `module.exports = { filter: 'nx-impact/jest/record', transform: {},
        cacheDirectory: '<rootDir>/node_modules/.cache',
        moduleNameMapper: { '^~/(.*)': ['<rootDir>/own/$1', '<rootDir>/base/$1'] } };`,
      'app/near.test.js': passes(`expect(require(${computed('./plugins/near')}).size).toBe(1);`),
      'app/far.test.js': passes(`expect(require(${computed('~/far')}).size).toBe(1);`),
      'app/node_modules/jiti/package.json': '{}',
      'app/node_modules/jiti/index.js': `module.exports = (filename) => require('vm').runInThisContext(require('fs').readFileSync(filename, 'utf8'), { filename });`,
      'app/evaluated.js': '1',
      'app/loader.test.js': passes(
        `expect(require('jiti')(__dirname + ${computed('/evaluated.js')})).toBe(1);`,
      ),
      'app/again.test.js': passes(
        `expect(require('jiti')(__dirname + ${computed('/evaluated.js')})).toBe(1);`,
      ),
      'app/paths.test.js': passes(
        `expect(() => require.resolve(${computed('./sought')}, { paths: [__dirname] })).toThrow();`,
      ),
      'app/child.test.js': passes(
        `require('child_process').execFileSync(process.execPath, [__dirname + '/tool.mjs', ${computed('./plugins/later.mjs')}], { cwd: '..' });`,
      ),
    },
    cases: [
      ['a file that shadows the target of a computed path', { 'app/plugins/near.js': '' }, ['near']],
      ['a file that shadows the target of a computed alias', { 'app/own/far.js': '' }, ['far']],
      ['a module that a child process failed to import', { 'app/plugins/later.mjs': '' }, ['child']],
      [
        'an edit to a module that a loader evaluates by itself',
        { 'app/evaluated.js': '2' },
        ['again', 'loader'],
      ],
      ['a module that was looked for in given paths', { 'app/sought.js': '' }, ['paths']],
      ['a file that nothing looked for', { 'app/plugins/else.js': '' }, []],
    ],
  },
  vitest: {
    start: ['vitest/vitest.mjs', 'run', '--maxWorkers=1'],
    files: {
      'app/vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
        export default { plugins: [nxImpact()], test: { globals: true } };`,
      'app/near.test.js': passes(`expect((await import(${computed('./plugins/near')})).size).toBe(1);`),
      'app/idle.test.js': passes(`const load = (name) => import(name); expect(load.length).toBe(1);`),
    },
    cases: [['a file that shadows the target of a computed path', { 'app/plugins/near.js': '' }, ['near']]],
  },
};

describe.each(Object.entries(RUNNERS))('under %s', (name, { start: [program, ...args], files, cases }) => {
  const repository = createInstalledRepository({ ...SHARED, ...files });
  const task = recordedTask(repository.root, name);
  beforeAll(async () => {
    const { status, output, traces } = task.run([process.execPath, `../node_modules/${program}`, ...args]);
    expect([status, output]).toEqual([0, expect.any(String)]);
    expect((await task.seal(traces)).refused).toEqual([]);
  });
  afterEach(() => (repository.git('checkout', '--quiet', '.'), repository.git('clean', '-fdq')));

  async function selects(change) {
    repository.write(change);
    const { tests } = (await task.judge()).selection;
    return tests.flatMap(({ file, reason }) => (reason.kind === 'witness' ? [] : file.slice(4, -8)));
  }

  test.each([
    ['an export', { 'app/settings.cjs': [`require('./limits.cjs').most`, `require('./limits.cjs').least`] }],
    ['what an export is made from', { 'app/limits.cjs': ['10', '11'] }],
  ])('%s that only a library reads counts for the test that loads the library', async (_, change) =>
    expect(await selects(change)).toContain('library'),
  );

  test.each(cases)('%s runs the tests that would now load it', async (_, change, selected) =>
    expect(await selects(change)).toEqual(selected),
  );
});
