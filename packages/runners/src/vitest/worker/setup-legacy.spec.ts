import { describeTrace } from '@nx-impact/testing/traces';
import { createVitestRepository } from '@nx-impact/testing/vitest-task';

const marked = (...names) =>
  names.map((name) => `export function ${name}() { return 'in ${name}'; }`).join('\n');
const long = (words) => `// ${'long '.repeat(words)}`;
const WRAPS = `exports.once = (make) => { let value; return () => (value ??= make()); };`;
const { root, run, major } = createVitestRepository({
  'vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
    export default { plugins: [nxImpact()],
      test: { globals: true, dir: process.env.TESTS, setupFiles: process.env.TESTS + '/setup.js', sequence: { hooks: 'list' }, maxWorkers: 1, minWorkers: 1 } };`,
  'once.js': `export const once = (name, make) => (globalThis['made ' + name] ??= make());`,
  'work.js': marked('computed', 'helped', 'hidden', 'token', 'each', 'tested'),
  'late.js': marked('late'),
  'seed.txt': '',
  'own.txt': '',
  'guarded/node_modules/registry/package.json': '{}',
  'guarded/node_modules/registry/index.js': `let value; exports.once = (make) => (value ??= make());`,
  'guarded/setup.js': `import { readFileSync } from 'node:fs';
    import registry from 'registry';
    import { once } from '../once.js';
    import { computed, each, helped, hidden, token } from '../work.js';
    globalThis[['con', 'fig'].join('')] ??= { text: computed(), seed: readFileSync('seed.txt', 'utf8') };
    once('helper', helped);
    registry.once(hidden);
    beforeAll(async () => {
      process.env.TOKEN_OF_RUN = process.env.TOKEN_OF_RUN ?? token();
      globalThis.late ??= (await import('../late.js')).late();
    });
    beforeEach(() => void once('each', each));`,
  // Vitest starts the longest file first.
  'guarded/first.test.js': `import { tested } from '../work.js';
    test('passes', () => { tested(); require('fs').readFileSync('own.txt'); }); ${long(60)}`,
  'guarded/second.test.js': `test('passes', () => {}); ${long(30)}`,
  'guarded/third.test.js': `test('passes', () => {});`,
  'plain/node_modules/wraps/package.json': '{}',
  'plain/node_modules/wraps/index.js': WRAPS,
  'plain/setup.js': `import { inspect } from 'node:util';
    import { once } from 'wraps';
    import '../work.js';
    Object.assign(globalThis, { inspect, once, jest: vi, fresh: {} });
    beforeAll(async () => { await import('node:process'); });
    beforeEach(() => { vi.unstubAllEnvs(); vi.stubEnv('STUBBED', 'a'); process.env.SAME_AGAIN = 'a'; globalThis.fetch = vi.fn(); });`,
  'plain/first.test.js': `import { tested } from '../work.js'; tested(); test('passes', () => {}); ${long(60)}`,
  'plain/second.test.js': `beforeAll(() => void process.env.STUBBED); test('passes', () => {});`,
  'caches/setup.js': `import { computed } from '../work.js';
    let kept;
    globalThis.lazy ??= () => (kept ??= computed());
    globalThis.cache ??= new Map();`,
  'caches/first.test.js': `test('passes', () => void lazy()); ${long(90)}`,
  'caches/calls.test.js': `test('passes', () => void lazy()); ${long(60)}`,
  'caches/fills.test.js': `test('passes', () => void cache.set('a', 1)); ${long(30)}`,
  'caches/last.test.js': `test('passes', () => {});`,
  'hidden/node_modules/wraps/package.json': '{}',
  'hidden/node_modules/wraps/index.js': WRAPS,
  'hidden/setup.js': `import { once } from 'wraps';
    import { computed } from '../work.js';
    globalThis.lazy ??= once(computed);`,
  'hidden/first.test.js': `test('passes', () => void lazy()); ${long(60)}`,
  'hidden/second.test.js': `test('passes', () => void lazy());`,
  'texts/setup.js': `beforeAll(() => { globalThis.fresh = 1; });`,
  'texts/first.test.js': `function work() { return 1; } const text = '(' + work + ')()';
    test('passes', () => void (0, eval)(text));`,
});

function filesOf(TESTS: string, flags = '--poolOptions.forks.singleFork --pool=forks') {
  const { status, output, trace } = run(['--no-cache', ...flags.split(' ')], { env: { TESTS } });
  expect([status, output]).toEqual([0, expect.stringContaining('passed')]);
  return describeTrace(root, trace).files;
}

// From Vitest 4 on, files share no globals.
(major < 4 ? describe : describe.skip)('where files share their globals', () => {
  test.each([
    '',
    ' --coverage.enabled --coverage.provider=v8',
    ' --coverage.enabled --coverage.provider=istanbul',
  ])(
    'what a setup does only for the first file counts for the later ones, and what its tests do does not%s',
    (coverage) => {
      const { first, second, third } = filesOf(
        'guarded',
        `--pool=threads --poolOptions.threads.singleThread${coverage}`,
      );
      const ofSetup = ['computed', 'each', 'helped', 'hidden', 'late', 'token'];
      expect(first.ran).toEqual([...ofSetup, 'tested'].sort());
      for (const later of [second, third]) {
        expect(later).toMatchObject({ result: 'passed', gaps: [], ran: ofSetup });
        expect(later.reads.filter((path) => path.endsWith('.txt'))).toEqual(['seed.txt']);
        expect(later.sources).not.toContain('guarded/first.test.js');
      }
    },
  );

  test('a setup that does the same for every file hands on nothing of the first', () => {
    expect(filesOf('plain').second).toMatchObject({ gaps: [], ran: [] });
  });

  test("a setup's object is a gap once it may hold what an earlier file has worked out", () => {
    const files = filesOf('caches');
    const gaps = ['first', 'calls', 'fills', 'last'].map((name) => files[name].gaps.map(({ note }) => note));
    const gapIn = (name) => [`may use what an earlier file has left in globalThis.${name}`];
    expect(gaps).toEqual([[], gapIn('lazy'), [], gapIn('cache')]);
  });

  test("so is a package's function that the setup has had made", () => {
    expect(filesOf('hidden').second.gaps).toMatchObject([
      { note: expect.stringContaining('globalThis.lazy') },
    ]);
  });

  test("a function's text still counts once a setup's hook has set something", () => {
    expect(filesOf('texts').first.reads).toContain('texts/first.test.js');
  });
});

(major === 4 ? test.skip : test)(
  'in a VM pool, what set a variable for the first file counts for the later ones',
  () => {
    expect(filesOf('guarded', '--pool=vmThreads').third).toMatchObject({
      gaps: [],
      ran: expect.arrayContaining(['token']),
    });
  },
);
