import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createNxWorkspace, testThat, wiredNxJson } from '@nx-impact/testing/nx-commands';

const IMPORT = `const { price } = require('./price');\n`;
const project = (name: string, config: object = {}) => ({
  [`${name}/project.json`]: JSON.stringify({
    name,
    targets: { test: { executor: '@nx/jest:jest', options: { jestConfig: `${name}/jest.config.js` } } },
  }),
  [`${name}/jest.config.js`]: `module.exports = {
    displayName: '${name}',
    preset: '../jest.preset.js',
    ...${JSON.stringify(config)},
  };`,
  [`${name}/price.js`]: `function bulk(count) {\n  return count * 2;\n}\nfunction single() {\n  return 3;\n}
    exports.price = (count) => (count > 1 ? bulk(count) : single());\n`,
  [`${name}/many.test.js`]: IMPORT + testThat(`${name}/many`, 'price(5) === 10'),
  [`${name}/one.test.js`]: IMPORT + testThat(`${name}/one`, 'price(1) === 3'),
});

const workspace = createNxWorkspace({
  'nx.json': wiredNxJson(),
  'jest.preset.js': `module.exports = { filter: 'nx-impact/jest/record', transform: {} };`,
  'jest.config.js': `module.exports = { filter: 'nx-impact/jest/record', projects: ['a', 'b'] };`,
  ...project('a'),
  ...project('b'),
  ...project('covered', {
    collectCoverage: true,
    coverageReporters: ['json-summary'],
    coverageThreshold: { global: { functions: 100, branches: 100 } },
  }),
});
afterEach(workspace.reset);

describe('a coverage threshold', () => {
  const summary = join(workspace.root, 'covered/coverage/coverage-summary.json');
  const affected = () => {
    rmSync(summary, { force: true });
    const ended = workspace.nx('affected -t test --base=HEAD');
    return { ...ended, functions: JSON.parse(readFileSync(summary, 'utf8')).total.functions };
  };
  beforeAll(() => expect(workspace.nx('test covered')).toMatchObject({ status: 0 }));

  test('passes in a narrowed run', () => {
    workspace.write({ 'covered/price.js': ['count * 2', 'count +\n    count'] });
    expect(affected()).toMatchObject({
      status: 0,
      ran: ['covered/many'],
      functions: { total: 3, covered: 3 },
    });
  });

  test('fails when a new function has no test', () => {
    workspace.write({ 'covered/price.js': ['function single', 'function fresh() {}\nfunction single'] });
    expect(affected()).toMatchObject({ status: 1, functions: { total: 4, covered: 3 } });
  });
});

test('a batch records each of its tasks, and is narrowed by those records', () => {
  expect(workspace.nx('run-many -t test -p a,b --batch')).toMatchObject({
    status: 0,
    ran: ['a/many', 'a/one', 'b/many', 'b/one'],
  });
  workspace.write({ 'a/price.js': ['count * 2', 'count * 3'], 'b/price.js': ['return 3', 'return 1 + 2'] });
  expect(workspace.nx('affected -t test --base=HEAD --batch')).toMatchObject({
    status: 1,
    ran: ['a/many', 'b/one'],
  });
});
