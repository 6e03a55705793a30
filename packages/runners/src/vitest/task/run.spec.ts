import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeTrace } from '@nx-impact/testing/traces';
import { createVitestRepository } from '@nx-impact/testing/vitest-task';

const passes = (code = '') => `test('passes', () => { ${code} });`;
const { root, run, write, major } = createVitestRepository({
  'vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
    export default { plugins: [nxImpact()],
      test: { globals: true, dir: process.env.TESTS, setupFiles: process.env.SETUP ?? './setup.js', maxWorkers: 1, minWorkers: 1 } };`,
  'setup.js': `globalThis.helper = {};
    beforeEach(() => { globalThis.fetch = vi.fn(); process.env.QUIET = 'yes'; });`,
  'plain/a.test.js': passes(),
  'plain/b.test.js': passes(),
  'plain/c.test.js': passes(),
  'shared/tidy.test.js': passes(
    `vi.spyOn(process, 'cwd'); process.env.BRIEF = '1'; delete process.env.BRIEF;`,
  ),
  // Vitest starts the longest file first.
  'shared/leaks.test.js': `${passes(`process.env.MODE_OF_TEST = 'odd';`)} // ${'long '.repeat(60)}`,
  'shared/victim.test.js': passes(`expect(process.env.MODE_OF_TEST).toBeUndefined();`),
  'json/data.json': '{}',
  'json/kept.json': '{}',
  'json/keeper.cjs': `module.exports = require('./kept.json');`,
  'json/first.test.js': `${passes(`require('./data.json'); require('./keeper.cjs');`)} // ${'long '.repeat(90)}`,
  'json/second.test.js': `${passes()} // ${'long '.repeat(60)}`,
  'json/third.test.js': passes(`require('./data.json');`),
  'messy/global.test.js': passes(
    `globalThis.cache = {}; Array.prototype.last = 1; process.on('custom', () => {});`,
  ),
  'messy/timers.test.js': passes(`vi.useFakeTimers({ toFake: ['setInterval'] });`),
  'messy/module.test.js': passes(`require('os').hostname = () => ''; process.env.QUIET = 'no';`),
});
const SHARING = major < 4 ? ['--pool=forks', '--poolOptions.forks.singleFork'] : ['--pool=vmThreads'];
const inFolder = (TESTS: string, args: string[], selected?: string[], skipped: string[] = [], more = {}) => {
  const paths = (names) => names.map((name) => `${TESTS}/${name}.test.js`);
  const plan = selected && { selected: paths(selected), skipped: paths(skipped), ...more };
  return run(['--no-cache', ...args], { plan, env: { TESTS } });
};

test('files start in the order of the plan', () => {
  const { output } = inFolder('plain', ['--reporter=verbose'], ['c', 'a', 'b']);
  expect(output.match(/\w(?=\.test\.js > )/g)).toEqual(['c', 'a', 'b']);
});

test.each([[['a']], [[]]])(
  'with %j selected, JUnit and JSON reports list the skipped files and say why',
  (selected) => {
    const reporters = ['junit', 'json'].flatMap((name) => [
      `--reporter=${name}`,
      `--outputFile.${name}=${name}.log`,
    ]);
    const skipped = ['a', 'b', 'c'].slice(selected.length);
    expect(inFolder('plain', reporters, selected, skipped).status).toBe(0);

    const [junit, json] = ['junit.log', 'json.log'].map((name) => readFileSync(join(root, name), 'utf8'));
    const cases = junit.matchAll(
      /classname="plain\/(\w)\.test\.js" name="Skipped by nx-impact: [^>]*>\s*<skipped\/>/g,
    );
    expect(Array.from(cases, ([, name]) => name).sort()).toEqual(skipped);
    const { success, testResults } = JSON.parse(json);
    const statuses = testResults.map(({ assertionResults: [{ status }] }) => status);
    expect([success, statuses]).toEqual([
      true,
      [...selected.map(() => 'passed'), ...skipped.map(() => 'skipped')],
    ]);
  },
);

test('with nothing selected, a reporter of the user still writes its file', () => {
  write({
    'reporter.mjs': `import { writeFileSync } from 'node:fs';
      const end = (files) => writeFileSync('own.log', 'files: ' + files.length);
      export default class { onFinished = end; onTestRunEnd = end; }`,
  });
  expect(inFolder('plain', ['--reporter=./reporter.mjs'], [], ['a', 'b', 'c']).status).toBe(0);
  expect(readFileSync(join(root, 'own.log'), 'utf8')).toBe('files: 0');
});

// Vitest 4 has no way to share a scope and isolate modules.
(major === 4 ? describe.skip : describe)('where files share a global scope', () => {
  test('a file that leaves nothing behind runs alone, whatever its setup files set', () => {
    const { status, said, trace } = inFolder('shared', SHARING, ['tidy'], ['leaks', 'victim']);
    expect([status, said]).toEqual([0, ['running 1 of 3 test files']]);
    expect(trace.files).toMatchObject([{ file: 'shared/tidy.test.js', residue: [] }]);
  });

  // A VM pool keeps what it has read for every context.
  (major < 4 ? test : test.skip)(
    'a JSON file counts for those that require it, or for all if a module keeps it',
    () => {
      const { files } = describeTrace(root, inFolder('json', SHARING).trace);
      const used = (name: string) => JSON.stringify(files[name]).match(/(?<=json\/)\w+(?=\.json)/g);
      const names = ['first', 'second', 'third'].map((name) => [...new Set(used(name))].sort());
      expect(names).toEqual([['data', 'kept'], ['kept'], ['data', 'kept']]);
    },
  );

  test('a file that leaves something behind has all run, so the task fails as a full run does', () => {
    const { status, said, output } = inFolder('shared', SHARING, ['leaks'], ['tidy', 'victim']);
    expect([status, output]).toEqual([1, expect.stringMatching(/Test Files +1 failed \| 2 passed \(3\)/)]);
    expect(said[1]).toMatch(
      /^running all 3 test files .*leaks.test.js left process.env.MODE_OF_TEST changed$/,
    );
  });

  test('what the plan has foreseen makes no further file run', () => {
    const foreseenResidue = ['process.env.MODE_OF_TEST'];
    const { status, said } = inFolder('shared', SHARING, ['leaks', 'victim'], ['tidy'], { foreseenResidue });
    expect([status, said]).toEqual([1, ['running 2 of 3 test files']]);
  });

  test('a selected file meets what a skipped one is known to leave', () => {
    const skips = { 'shared/leaks.test.js': { by: 'record', leavesResidue: true } };
    const { status, output } = inFolder('shared', SHARING, ['victim'], ['tidy', 'leaks'], { skips });
    expect([status, output]).toEqual([1, expect.stringMatching(/Test Files +1 failed \| 1 passed \(2\)/)]);
  });

  test('what a package read as it loaded counts for each file that it then serves', () => {
    write({
      'served/node_modules/settings/package.json': '{}',
      'served/node_modules/settings/index.js': `module.exports = require('fs').readFileSync('served/settings.txt');`,
      'served/settings.txt': '',
      ...Object.fromEntries(
        ['a', 'b'].map((name) => [`served/${name}.test.js`, `import 'settings'; ${passes()}`]),
      ),
    });
    const served = {
      reads: expect.arrayContaining(['served/settings.txt']),
      packages: expect.arrayContaining(['served/node_modules/settings']),
    };
    expect(inFolder('served', SHARING).trace.files).toMatchObject([served, served]);
  });

  describe('with a library that keeps things', () => {
    let files;
    beforeAll(() => {
      const uses = `import { text, version } from 'keeper'; ${passes('text(); version();')}`;
      write({
        'kept/node_modules/keeper/package.json': '{ "type": "module" }',
        'kept/node_modules/keeper/index.js': `import fs from 'fs'; import cp from 'child_process'; let read, asked;
          export const defaults = { headers: {}, get late() { return Object.defineProperty(this, 'late', { value: 1 }).late; } };
          export const text = () => (read ??= defaults.late && fs.readFileSync('kept/text.txt'));
          export const version = () => (asked ??= cp.execFileSync('git', ['log', '-1']));`,
        'kept/text.txt': '',
        'kept/own.txt': '',
        'kept/first.test.js': `require('fs').readFileSync('kept/own.txt'); require('fs').readFileSync('kept/text.txt'); ${uses} // ${'long '.repeat(60)}`,
        'kept/later.test.js': uses,
        'kept/sets.test.js': `import { defaults } from 'keeper'; defaults.headers.a = 1; ${passes()}`,
      });
      ({ files } = describeTrace(root, inFolder('kept', SHARING).trace));
    });

    test('what it read or started for one file counts for the next that it serves', () => {
      expect(files.later).toMatchObject({
        gaps: [{ note: 'starts git' }],
        reads: expect.arrayContaining(['kept/text.txt']),
      });
      expect(files.later.reads).not.toContain('kept/own.txt');
      expect(files.sets.gaps).toEqual([]);
    });

    test('a setting that a file leaves in it is a residue, and its own late set-up is none', () =>
      expect([files.sets.residue, files.first.residue]).toEqual([
        major < 4 ? ['keeper.defaults.headers.a'] : [],
        [],
      ]));
  });

  test('each kind of residue is named', () => {
    const { files } = describeTrace(root, inFolder('messy', SHARING).trace);
    const inRealm = (...names) => (major < 4 ? names : []);
    expect(files).toMatchObject({
      global: {
        residue: [...inRealm('Array.prototype.last', 'globalThis.cache'), 'process.listeners.custom'],
      },
      timers: { residue: expect.arrayContaining(inRealm('globalThis.setInterval')) },
      module: { residue: ['node:os.hostname', 'process.env.QUIET'] },
    });
  });
});
