import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '@nx-impact/testing/repository';
import { createVitestRepository } from '@nx-impact/testing/vitest-task';

const BASE = {
  'src/math.ts': `export function sign(n: number) {
      if (n < 0) return 'SECRET below';
      const later = () => 1;
      return n > 0 ? 'above' : later();
    }
    export const half = (n: number) => n / 2;
    export const unused = () => 0;`,
  'src/shapes.ts': `export class Square { side = 2; area(scale = 1) { return this.side * scale; } name() { return 'é'; } }`,
  'src/old.ts': `export const old = () => 1;`,
  'src/index.ts': `export * from './shapes';\nexport * from './old';`,
  'tests/below.test.ts': `import { sign } from '../src/math'; test('below', () => void sign(-1));`,
  'tests/above.test.ts': `import { sign } from '../src/math'; test('above', () => void sign(1));`,
  'tests/half.test.ts': `import { half } from '../src/math'; test('half', () => void half(1));`,
  'tests/area.test.ts': `import { Square } from '../src'; test('area', () => void new Square().area());`,
};
const repository = createVitestRepository({
  'vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
    export default { plugins: [nxImpact()], test: { globals: true, pool: 'threads', maxWorkers: 1, minWorkers: 1,
      coverage: { enabled: true, reporter: ['lcovonly'], include: ['src/**'], exclude: ['**/index.ts'] } } };`,
  ...BASE,
});
const { root, run, write, major } = repository;
function reset() {
  repository.git('clean', '--quiet', '--force', '-d', 'src', 'order');
  write(BASE);
}
const pathOf = (name) => `tests/${name}.test.ts`;
const NAMES = ['above', 'area', 'below', 'half'];

/** Which lines, functions and branches there are, and whether each is covered. */
function report() {
  const text = readFileSync(join(root, 'coverage/lcov.info'), 'utf8');
  const plain = text.replace(/^(DA:\d+,|BRDA:\d+,\d+,\d+,|FNDA:)[1-9]\d*/gm, '$1covered');
  return plain
    .split('end_of_record')
    .map((file) => file.trim())
    .sort();
}

function skipsOf(trace) {
  const entries = trace.files.map(({ file, coverage }) => {
    const path = join(scratchFolder(), 'coverage.gz');
    writeFileSync(path, gzipSync(JSON.stringify(coverage)));
    return [file, { by: 'record', coverage: path, milliseconds: file.length }];
  });
  return Object.fromEntries(entries);
}

test('V8 finds the branches of a full run, though the file that runs would have come last', () => {
  reset();
  // Without a cache, the largest file starts first. The ranges of `negative` fuse with those of one other file, but
  // not with those of two.
  const spec = (argument, size) =>
    `import { step } from '../src/step'; test('step', () => void step(${argument}));${' '.repeat(size)}`;
  write({
    'src/step.ts': `export function step(n: number) {\n if (n < 0) {\n return 0;\n }\n n += 1;\n return n;\n}\n`,
    'order/one.test.ts': spec(1, 200),
    'order/two.test.ts': spec(2, 100),
    'order/negative.test.ts': spec(-1, 0),
  });
  const flags = ['order/', '--no-cache', '--coverage.provider=v8', '--coverage.processingConcurrency=1'];
  const skips = skipsOf(run(flags).trace);
  const full = report();
  const plan = {
    selected: ['order/negative.test.ts'],
    skipped: ['order/one.test.ts', 'order/two.test.ts'],
    skips,
  };
  expect(run(flags, { plan }).said).toEqual(['running 1 of 3 test files']);
  expect(report()).toEqual(full);
});

describe.each([
  ['--coverage.provider=v8'],
  [`--coverage.provider=istanbul${major < 4 ? ' --poolOptions.threads.singleThread' : ''}`],
])('with %s', (line) => {
  const flags = line.split(' ');
  let first, skips;
  const narrowed = (selected: string[], more: string[] = [], given = skips) => {
    const skipped = NAMES.filter((name) => !selected.includes(name)).map(pathOf);
    const result = run([...flags, ...more], {
      plan: { selected: selected.map(pathOf), skipped, skips: given },
    });
    const ran = (result.trace?.files ?? []).map(({ file }) => /(\w+)\.test/.exec(file)[1]).sort();
    return { ...result, ran, report: report() };
  };
  const full = () => (run(flags, { env: { NX_IMPACT: 'off' } }), report());

  beforeAll(() => {
    reset();
    first = { ...run(flags), report: report() };
    skips = skipsOf(first.trace);
  });
  beforeEach(reset);

  test('recording changes no figure, and keeps neither text nor an absolute path', () => {
    expect(first.report).toEqual(full());
    expect(JSON.stringify(first.trace)).not.toMatch(new RegExp(`SECRET|${root}`));
  });

  test('with no test run the report is whole, though lines moved, idle code changed and a file was added', () => {
    write({
      'src/math.ts': `// Moved.\n\n${BASE['src/math.ts'].replace('() => 1', '() => {\n return Date.now() ? 1 : 2;\n}')}`,
      'src/untested.ts': `export const none = () => 0;`,
    });
    const result = narrowed([], ['--coverage.thresholds.functions=30']);
    expect(result).toMatchObject({ status: 0, ran: [], said: ['running 0 of 4 test files'], report: full() });
  });

  test("a start that has only some of the task's files takes neither coverage nor a new function from the others", () => {
    write({
      'src/math.ts': ['export const unused', 'function extra() {\n return 1;\n}\nexport const unused'],
    });
    const result = narrowed([], ['above', 'area']);
    run([...flags, 'above', 'area'], { env: { NX_IMPACT: 'off' } });
    expect(result).toMatchObject({ ran: ['above'], report: report() });
  });

  test('a new function is reported by the quickest test that loads it, and fails a threshold', () => {
    write({
      'src/math.ts': ['export const unused', 'export function extra() { return 1; }\nexport const spare'],
    });
    const result = narrowed([], ['--coverage.thresholds.functions=45']);
    expect(result.said).toEqual(['running 1 of 4 test files']);
    expect(result).toMatchObject({ status: 1, ran: ['half'], report: full() });
    expect(result.output).toContain('does not meet global threshold');
  });

  test('a test runs if a barrel now loads other modules for it, if code that it ran changed, or if it has no coverage', () => {
    write({
      'src/index.ts': ['./old', './fresh'],
      'src/old.ts': null,
      'src/fresh.ts': `export const fresh = () => 2;`,
      'src/math.ts': ['n / 2', 'n && n / 2'],
    });
    const result = narrowed([], [], { ...skips, [pathOf('above')]: { by: 'proof' } });
    expect(result).toMatchObject({ status: 0, ran: ['above', 'area', 'half'], report: full() });
  });
});
