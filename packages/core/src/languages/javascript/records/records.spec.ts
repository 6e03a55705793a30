import { holds, recordedWorkspace } from '@nx-impact/testing/recorded';

const PRICES = {
  'price.js': `const BULK = 2;
function bulk(n) { return n * BULK; }
function single() { return 3; }
function refund() { return -1; }
exports.price = function (n) { return n > 1 ? bulk(n) : n < 0 ? refund() : single(); };
`,
  'many.spec.js': holds(`const { price } = require('./price');`, 'price(5)', 10),
  'one.spec.js': holds(`const { price } = require('./price');`, 'price(1)', 3),
};

async function recorded(files, settings?, seen?) {
  const workspace = recordedWorkspace(files, settings);
  expect((await workspace.record(seen)).refused).toEqual([]);
  return workspace;
}

describe('of two tests that reach the same functions', () => {
  let prices;
  beforeAll(async () => void (prices = await recorded(PRICES)));
  afterEach(() => prices.undo());
  const edit = (from, to) => prices.selects({ 'price.js': [from, to] });

  test('only the one that ran a changed function runs', async () => {
    expect(await edit('n * BULK', 'n + BULK')).toEqual({ many: 'uses' });
    const { decisions, selection } = await prices.judge();
    expect(decisions.map(({ decision, record }) => [decision.by, record.why])).toEqual([
      [undefined, 'a function that it ran in price.js has changed'],
      ['record', expect.stringContaining('it passed before')],
    ]);
    expect(selection.targets[0].records.skippedWithout).toEqual([]);
  });

  test('a constant counts only for the one whose code read it', async () =>
    expect(await edit('BULK = 2', 'BULK = 4')).toEqual({ many: 'uses' }));

  test('one is a witness when neither ran the changed function', async () =>
    expect(await edit('return -1', 'return -2')).toEqual({ many: 'witness' }));

  test('both run for a new effect at load', async () =>
    expect(Object.keys(await edit('const BULK', 'process.title = 1; const BULK'))).toEqual(['many', 'one']));

  test('a new function, and an import of an inert module, void no record', async () => {
    prices.write({ 'tax.js': 'exports.tax = () => 1;\n' });
    const change = `const { tax } = require('./tax');\nfunction refund() { return [1].map(() => -tax()); }`;
    expect(Object.values(await edit('function refund() { return -1; }', change))).toEqual(['witness']);
  });

  test('both run when their import leads to a new file', async () => {
    const shadow = { 'price.ts': 'export const price = () => 0;\n' };
    expect(Object.keys(await prices.selects(shadow))).toEqual(['many', 'one']);
  });

  test('both run when the settings of their compiler change', async () =>
    expect(Object.keys(await prices.selects({ '.swcrc': '{}' }))).toEqual(['many', 'one']));

  test('a shard finds a witness among its own tests', async () => {
    const isOwn = ({ file }) => file === 'one.spec.js';
    expect(await prices.selects({ 'price.js': ['return -1', 'return -2'] }, { isOwn })).toEqual({
      one: 'witness',
    });
  });
});

test('braces that an arrow gains count only for the test that ran it', async () => {
  const uses = (name, value) => holds(`const { rates } = require('./rates');`, `rates.${name}()`, value);
  const workspace = await recorded({
    'rates.js': 'const rates = { low: () => 1, high: () => 2 };\nexports.rates = rates;\n',
    'low.spec.js': uses('low', 1),
    'high.spec.js': uses('high', 2),
  });
  expect(Object.keys(await workspace.selects({ 'rates.js': ['() => 1', '() => { return 3; }'] }))).toEqual([
    'low',
  ]);
});

test('a function that only returns another has run, though the other has not', async () => {
  const workspace = await recorded({
    'make.js': 'exports.make = () => () => 1;\n',
    'make.spec.js': holds(`const { make } = require('./make');`, 'make().length', 0),
  });
  expect(await workspace.selects({ 'make.js': ['() => 1', '(x) => 1'] })).toEqual({ make: 'uses' });
});

test('the parameters of a function count where it is mentioned, and its body does not', async () => {
  const workspace = await recorded({
    'handlers.js': 'function onError(a, b) { return a; }\nexports.arity = () => onError.length;\n',
    'a.spec.js': holds(`const { arity } = require('./handlers');`, 'arity()', 2),
    'b.spec.js': holds(`const { arity } = require('./handlers');`, 'arity()', 2),
  });
  expect(await workspace.selects({ 'handlers.js': ['return a', 'return b'] })).toEqual({ a: 'witness' });
  expect(await workspace.selects({ 'handlers.js': ['(a, b)', '(b)'] })).toEqual({ a: 'uses', b: 'uses' });
});

test('a new method that hides an inherited one runs the tests that used the class', async () => {
  const workspace = await recorded({
    'pets.js': `class Pet { sound() { return 'hm'; } }\nclass Dog extends Pet { fetch() {} }\nexports.Dog = Dog;\n`,
    'dog.spec.js': holds(`const { Dog } = require('./pets');`, 'new Dog().sound()', 'hm'),
  });
  expect(await workspace.selects({ 'pets.js': ['fetch() {}', `sound() { return 'woof'; }`] })).toEqual({
    dog: 'uses',
  });
});

test('a module that is loaded by a computed path counts with its exports, and no other does', async () => {
  const load = (name) => holds(`const name = ['./', 'data/', '${name}'].join('');`, 'require(name).size', 1);
  const workspace = await recorded({
    'data/a.js': 'exports.size = 1;\n',
    'data/b.js': 'exports.size = 1;\n',
    'a.spec.js': load('a'),
    'b.spec.js': load('b'),
  });
  expect(await workspace.selects({ 'data/a.js': ['1', '2'] })).toEqual({ a: 'observed' });
});

test('a test that reads a stack trace runs when a function that it ran moves', async () => {
  const workspace = await recorded({
    'where.js': `function idle() { return 1; }\nexports.line = () => new Error().stack.match(/where.js:(\\d+)/)[1];\n`,
    'where.spec.js': holds(`const { line } = require('./where');`, 'line()', '2'),
  });
  expect(await workspace.selects({ 'where.js': ['return 1;', '\nreturn 1;'] })).toEqual({ where: 'widened' });
});

test('under a compiler that checks types, a test still compiles a file whose types changed', async () => {
  const files = {
    ...PRICES,
    'price.js': `require('./rates.ts');\n${PRICES['price.js']}`,
    'rates.ts': 'const rate = 1;\n',
  };
  const workspace = await recorded(files, { modules: { typeChecks: 'loaded-files' } });
  const change = { 'rates.ts': ['rate =', 'rate: string ='], 'price.js': ['return -1', 'return -2'] };
  expect(await workspace.selects(change)).toEqual({ many: 'types' });
});

test('of the tests that may load a file, one that was seen to load it is witness enough', async () => {
  const lazily = (name) => holds(`const load = () => require('./tool');`, `load().${name}()`, name);
  const workspace = await recorded({
    'tool.js': `module.exports = { greet() { return 'greet'; }, count() { return 'count'; }, idle() {} };\n`,
    'greet.spec.js': lazily('greet'),
    'count.spec.js': lazily('count'),
  });
  expect(await workspace.selects({ 'tool.js': [`'greet'`, `'hi'`] })).toEqual({ greet: 'uses' });
  workspace.undo();
  expect(
    Object.values(await workspace.selects({ 'tool.js': ['idle() {}', 'idle() { return 1; }'] })),
  ).toEqual(['witness']);
});

test.each([
  ['no module', [], 'holds'],
  ['that module', ['sizes.js'], 'stale'],
  ['a module that is not known', ['*'], 'stale'],
])(
  'where a library that can load files has asked for %s, an export that nothing names',
  async (_, exposed, state) => {
    const files = {
      '.gitignore': 'node_modules\n.nx\n',
      'node_modules/loader/package.json': '{}',
      'node_modules/loader/index.js': `module.exports = (path) => path && require(require('path').resolve(path));`,
      'sizes.js': 'exports.small = 1;\nexports.large = 2;\n',
      'a.spec.js': holds(
        `const { small } = require('./sizes');\nconst load = require('loader');\nload();`,
        'small',
        1,
      ),
    };
    const workspace = await recorded(files, {}, { a: { exposed } });
    workspace.write({ 'sizes.js': ['2', '3'] });
    const { decisions } = await workspace.judge({ explains: () => true });
    expect(decisions.map(({ record }) => record.state)).toEqual([state]);
  },
);
