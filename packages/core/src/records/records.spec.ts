import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { holds, recordedWorkspace } from '@nx-impact/testing/recorded';
import { unpack } from './pack';

const MATH = {
  'math.js': 'exports.add = (a, b) => a + b;\nexports.times = (a, b) => a * b;\n',
  'add.spec.js': holds(`const { add } = require('./math');`, 'add(1, 2)', 3),
  'times.spec.js': holds(`const { times } = require('./math');`, 'times(2, 3)', 6),
};
const SWAP_ADD = { 'math.js': ['a + b', 'b + a'] };
const SWAP_TIMES = { 'math.js': ['a * b', 'b * a'] };

function packsOf({ root }) {
  const folder = join(root, '.nx/impact/records');
  return readdirSync(folder, { recursive: true }).flatMap((name) =>
    name.endsWith('.pack') ? [join(folder, name)] : [],
  );
}

describe('over several pushes', () => {
  test('a second push runs only what has not passed with this content, and a branch keeps its records', async () => {
    const math = recordedWorkspace(MATH);
    math.commit(SWAP_ADD);
    await math.record();
    expect(await math.selects()).toEqual({});
    math.commit(SWAP_TIMES);
    expect(await math.selects()).toEqual({ times: 'uses' });
    await math.record();
    math.git('checkout', '--quiet', 'HEAD~1');
    expect(await math.selects()).toEqual({});
  });

  test('a test that failed runs until something changes or it passes', async () => {
    const math = recordedWorkspace(MATH);
    await math.record({ add: { result: 'failed' } });
    expect(await math.selects()).toEqual({ add: 'failed' });
    await math.record();
    expect(await math.selects()).toEqual({});
  });

  test('runAllOn runs the tests that have not passed with the file as it is, and alwaysRun yields to nothing', async () => {
    const options = { runAllOn: ['schema.sql'], alwaysRun: ['add.*'] };
    const math = recordedWorkspace({ ...MATH, 'schema.sql': '1' }, { options });
    await math.record();
    expect(await math.selects({ 'schema.sql': '2' })).toEqual({ add: 'declared', times: 'declared' });
    await math.record();
    expect(await math.selects()).toEqual({ add: 'declared' });
  });

  test('a changed file gets a witness even where a record spares a whole target', async () => {
    const files = { ...MATH, 'math.js': `${MATH['math.js']}exports.idle = () => 1;\n`, 'jest.json': '1' };
    const math = recordedWorkspace(files, { suite: { configFiles: ['jest.json'] } });
    math.commit({ 'jest.json': '2' });
    await math.record();
    expect(await math.selects({ 'math.js': ['() => 1', '() => 2'] })).toEqual({ add: 'witness' });
  });
});

describe('what a test observed', () => {
  let math;
  beforeAll(async () => {
    math = recordedWorkspace({ ...MATH, 'texts/hello.txt': 'hi', 'texts/bye.txt': 'bye' });
    math.conditions.environment = { ZONE: 'north', GITHUB_RUN_ID: '1' };
    const add = { reads: ['texts/hello.txt'], probes: ['later.txt'], variables: ['ZONE', 'GITHUB_RUN_ID'] };
    await math.record({ add, times: { listings: ['texts'] } });
  });
  afterEach(() => math.undo());

  test.each([
    ['a file that it read', { 'texts/hello.txt': 'ho' }, { add: 'observed' }],
    ['a file that it did not read', { 'texts/bye.txt': 'ciao' }, {}],
    ['a path that it did not find', { 'later.txt': '' }, { add: 'observed' }],
    ['a folder that it listed', { 'texts/new.txt': '' }, { times: 'observed' }],
  ])('decides on a change to %s', async (_, change, selected) =>
    expect(await math.selects(change)).toEqual(selected),
  );

  test('a variable counts, unless it only names the CI run', async () => {
    math.conditions.environment = { ZONE: 'north', GITHUB_RUN_ID: '2' };
    expect(await math.selects()).toEqual({});
    math.conditions.environment = { ZONE: 'south' };
    expect(await math.selects()).toEqual({ add: 'observed' });
    expect((await math.judge()).selection.targets[0].records.observed).toEqual(['$ZONE']);
  });

  test('is stored without source text, values or absolute paths', () => {
    const stored = packsOf(math).map((path) => JSON.stringify(unpack(readFileSync(path))));
    expect(stored.join()).toContain('texts/hello.txt');
    for (const secret of ['a + b', 'north', math.root]) expect(stored.join()).not.toContain(secret);
  });
});

describe('a record does not hold', () => {
  async function passedWithSwap(settings?, seen?, files = {}) {
    const math = recordedWorkspace({ ...MATH, ...files }, settings);
    math.commit(SWAP_ADD);
    await math.record(seen);
    expect(await math.selects()).toEqual({});
    return math;
  }

  test('under other conditions', async () => {
    const math = await passedWithSwap();
    math.conditions.key = '--coverage';
    expect(await math.selects()).toEqual({ add: 'uses' });
  });

  test('after any change, if the recorder could not follow the test', async () => {
    const math = await passedWithSwap({}, { add: { gaps: [{ kind: 'process', note: 'starts make' }] } });
    expect(await math.selects({ Makefile: '' })).toEqual({ add: 'uses' });
  });

  test('once a package that it loaded is locked at another version', async () => {
    const lock = (a, b) =>
      JSON.stringify({
        lockfileVersion: 3,
        packages: { '': {}, 'node_modules/a': { version: a }, 'node_modules/b': { version: b } },
      });
    const math = await passedWithSwap(
      {},
      { add: { packages: ['node_modules/a'] } },
      { 'package-lock.json': lock('1', '1') },
    );
    expect(await math.selects({ 'package-lock.json': lock('1', '2') })).toEqual({});
    expect(await math.selects({ 'package-lock.json': lock('2', '1') })).toEqual({ add: 'uses' });
  });

  test('once the inputs of a build that it read have changed, though the output is still the old one', async () => {
    const task = { executor: 'runner', options: {}, configurations: {}, workspaceInputs: [] };
    const targets = {
      build: { ...task, outputs: ['dist'] },
      test: { ...task, waitsFor: [{ target: 'build', projects: ['.'] }] },
    };
    const add = { reads: ['dist/a.txt'], ignored: { 'read dist/a.txt': 'as built' } };
    const math = await passedWithSwap({ projects: [{ root: '.', targets }] }, { add });
    const { held } = (await math.judge()).selection.targets[0].records;
    expect(held['add.spec.js'].proviso.paths).toEqual(add.ignored);
    expect(await math.selects({ 'a.template': '' })).toHaveProperty('add');
  });

  test('if its pack is damaged, and does in another folder', async () => {
    const math = await passedWithSwap();
    const other = recordedWorkspace(MATH);
    cpSync(join(math.root, '.nx/impact/records'), join(other.root, '.nx/impact/records'), {
      recursive: true,
    });
    expect(await other.selects(SWAP_ADD)).toEqual({});
    for (const path of packsOf(other)) writeFileSync(path, readFileSync(path).subarray(0, 100));
    expect(await other.selects()).toEqual({ add: 'uses' });
  });
});

test('of what the runner read for all files, a stylesheet is left to the static model', async () => {
  const math = recordedWorkspace({ ...MATH, 'theme.css': '', 'seed.txt': '' });
  const [trace] = await math.trace();
  await math.seal([{ ...trace, common: { ...trace.common, reads: ['theme.css', 'seed.txt'] } }]);
  expect(await math.selects({ 'theme.css': 'a {}' })).toEqual({});
  expect(await math.selects({ 'seed.txt': '1' })).toEqual({ add: 'observed', times: 'observed' });
});

test('the records of two shards merge by copying', async () => {
  const [first, second] = [recordedWorkspace(MATH), recordedWorkspace(MATH)];
  for (const math of [first, second]) [SWAP_ADD, SWAP_TIMES].forEach(math.write);
  await first.record({ add: { result: 'partial' } });
  await second.record({ times: { result: 'partial' } });
  expect(await first.selects()).toEqual({ add: 'uses' });
  cpSync(join(second.root, '.nx/impact/records'), join(first.root, '.nx/impact/records'), {
    recursive: true,
  });
  expect(await first.selects()).toEqual({});
});

test('a trace is sealed only for the tests whose files are as the task saw them', async () => {
  const math = recordedWorkspace({ ...MATH, 'a.txt': '1', 'other.spec.js': '' });
  const traces = await math.trace({ add: { reads: ['a.txt'] }, other: { runs: [] } });
  math.write({ 'a.txt': '2' });
  const { sealed, refused } = await math.seal(traces);
  expect(sealed).toBe(1);
  expect(refused.map(({ why }) => why)).toEqual([
    'since it began, it read a.txt, which has changed',
    'the recorder did not see it run',
  ]);
  expect((await math.seal(traces.map((trace) => ({ ...trace, disturbed: ['math.js'] })))).sealed).toBe(0);
});

describe('files that share a global scope', () => {
  const settings = { suite: { sharesGlobals: 'singleThread' } };
  const files = { ...MATH, 'zone.js': `exports.enter = () => { process.env.ZONE = 'north'; };\n` };
  const all = { add: 'uses', times: 'widened' };

  test('are narrowed once none has left anything in it, unless the edit may', async () => {
    const math = recordedWorkspace(files, settings);
    await math.record({ add: { residue: [] }, times: { residue: [] } });
    expect(await math.selects(SWAP_ADD)).toEqual({ add: 'uses' });
    for (const leak of ['(globalThis.seen = true)', `require('./zone').enter()`]) {
      math.undo();
      expect(await math.selects({ 'math.js': ['a + b', `(${leak}, a + b)`] })).toEqual(all);
    }
  });

  test.each([
    [['globalThis.zone'], []],
    [['process.env.TZ'], []],
    [['process.env.GITHUB_ACTIONS'], []],
    [[], undefined],
  ])('run together if the one that differs left %j, and the other %j', async (add, times) => {
    const math = recordedWorkspace(files, settings);
    await math.record({ add: { residue: add }, times: { residue: times } });
    expect(await math.selects(SWAP_ADD)).toEqual(all);
  });

  test.each([
    ['reads it', { variables: ['ZONE'] }, all],
    ['cannot be followed', { gaps: [{ kind: 'process', note: 'starts sh' }] }, all],
    ['reads another', { variables: ['REGION'] }, { add: 'uses' }],
  ])(
    'one that differs and leaves a variable takes along a file that %s, or not',
    async (_, seen, expected) => {
      const math = recordedWorkspace(files, settings);
      await math.record({ add: { residue: ['process.env.ZONE'] }, times: { residue: [], ...seen } });
      expect(await math.selects(SWAP_ADD)).toEqual(expected);
    },
  );

  test('a file that is removed takes along those that read what it left', async () => {
    const math = recordedWorkspace(files, settings);
    await math.record({
      add: { residue: ['process.env.ZONE'] },
      times: { residue: [], variables: ['ZONE'] },
    });
    expect(await math.selects({ 'add.spec.js': null })).toEqual({ times: 'widened' });
  });

  test('a write in code that only other targets load is no reason to run together', async () => {
    const math = recordedWorkspace(files, settings);
    await math.record({ add: { residue: [] }, times: { residue: [] } });
    expect(await math.selects({ ...SWAP_ADD, 'zone.js': ['north', 'south'] })).toEqual({ add: 'uses' });
  });

  test('a write in a new file counts only if a test gets to an edited file', async () => {
    const math = recordedWorkspace({ ...files, 'rate.txt': '1' }, settings);
    await math.record({ add: { residue: [], reads: ['rate.txt'] }, times: { residue: [] } });
    const leak = { 'leak.js': 'globalThis.seen = true;' };
    expect(await math.selects({ ...leak, 'rate.txt': '2' })).toEqual({ add: 'observed' });
    math.undo();
    expect(await math.selects({ ...leak, 'math.js': ['a + b', `(require('./leak'), a + b)`] })).toEqual(all);
  });

  test('a call within a template is not made for its effect', async () => {
    const math = recordedWorkspace(
      { ...files, 'math.js': `const os = require('os');\n${MATH['math.js']}` },
      settings,
    );
    await math.record({ add: { residue: [] }, times: { residue: [] } });
    expect(await math.selects({ 'math.js': ['a + b', '`${os.arch()}` && a + b'] })).toEqual({ add: 'uses' });
  });

  test('are narrowed if a file that left something behind is as it was', async () => {
    const math = recordedWorkspace(files, settings);
    await math.record({ add: { residue: [] }, times: { residue: ['process.env.ZONE'] } });
    expect(await math.selects(SWAP_ADD)).toEqual({ add: 'uses' });
  });
});
