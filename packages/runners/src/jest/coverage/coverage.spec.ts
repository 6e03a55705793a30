import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createInstalledRepository, logsRun } from '@nx-impact/testing/installed';
import { runPlanned } from '@nx-impact/testing/planned-run';
import { scratchFolder, type Files } from '@nx-impact/testing/repository';
import { readTraces, removeTraces } from '../../record';

const spec = (name: string, imports: string, body: string) =>
  `${imports}\n${logsRun(name)}\ntest('${name}', () => { ${body} });`;
const SPECS = ['few.spec.ts', 'many.spec.ts', 'name.spec.ts'];

const repository = createInstalledRepository({
  'package.json': '{}',
  'jest.config.js': `module.exports = {
    filter: 'nx-impact/jest/record',
    cacheDirectory: '<rootDir>/node_modules/.cache/jest',
    transform: { '\\\\.ts$': '@swc/jest', '\\\\.js$': 'babel-jest' },
    collectCoverageFrom: ['src/*', '!src/index.ts'],
    coverageReporters: ['lcovonly'],
  };`,
  'src/index.ts': `import { RATE } from './rate';\nexport * from './price';\nexport const idle = () => 0;\n`,
  'src/rate.ts': 'export const RATE = 2;\n',
  'src/price.ts': `export function price(count: number) {
  if (count > 1) {
    return bulk(count);
  }
  return count === 0 ? 0 : 3;
}
function bulk(count: number) {
  return count * 2;
}
function unused() {
  return 'secret text';
}\n`,
  'src/name.js': `exports.name = (given = 'é') => given || 'none';\nfunction other() {\n  return 1;\n}\n`,
  'src/untested.js': 'exports.untested = () => 1;\n',
  'few.spec.ts': spec('few', `import { price } from './src';`, 'price(1);'),
  'many.spec.ts': spec('many', `import { price } from './src';`, 'price(5); price(6);'),
  'name.spec.ts': spec('name', `import { name } from './src/name';`, 'name();'),
});

describe.each(['babel', 'v8'])('with the provider %s', (provider) => {
  const run = (task, ...args: string[]) => {
    removeTraces(repository.root);
    rmSync(join(repository.root, 'coverage'), { recursive: true, force: true });
    const jest = ['jest/bin/jest.js', '--runInBand', '--coverage', `--coverageProvider=${provider}`, ...args];
    const ended = runPlanned(repository, jest, task);
    return {
      ...ended,
      lcov: readFileSync(join(repository.root, 'coverage/lcov.info'), 'utf8')
        .split('end_of_record')
        .map((file) => file.trim())
        .sort(),
    };
  };
  let skips, recorded;
  beforeAll(() => {
    recorded = { ...run({}), files: readTraces(repository.root)[0].files };
    skips = Object.fromEntries(
      recorded.files.map(({ file, coverage }) => {
        const path = join(scratchFolder(), 'coverage.json.gz');
        writeFileSync(path, gzipSync(JSON.stringify(coverage)));
        return [file, { by: 'record', coverage: path, milliseconds: SPECS.indexOf(file) }];
      }),
    );
  });
  afterEach(() => void (repository.git('checkout', '.'), repository.git('clean', '-fq')));

  /** The full run does without the recorder. */
  function check(change: Files, ran: string[], compared = (lcov: string[]) => lcov) {
    repository.write(change);
    const narrowed = run({ skipped: SPECS, skips });
    expect(narrowed).toMatchObject({ status: 0, ran });
    expect(compared(narrowed.lcov)).toEqual(compared(run({}, '--skipFilter').lcov));
  }

  test('recording changes no figure, and keeps no text', () => {
    expect(recorded.lcov).toEqual(run({}, '--skipFilter').lcov);
    expect(JSON.stringify(recorded.files)).not.toMatch(/secret text|count \*/);
  });

  test('the report is whole with no test run, after lines moved and files came and went', () =>
    check(
      {
        'src/price.ts': [
          `  return 'secret text';`,
          `  const text = Math.random() ? 'a' : 'b';\n  return text;`,
        ],
        'src/name.js': ['exports.name', '// A comment.\n\nexports.name'],
        'src/untested.js': null,
        'src/added.ts': 'export const added = () => 1;\n',
      },
      [],
    ));

  test('one test reports a new declaration, and those run whose code changed', () =>
    check(
      {
        'src/price.ts': [
          'function bulk',
          'const limit = 3;\nfunction fresh() {\n  return limit;\n}\nfunction bulk',
        ],
        'src/name.js': [`given || 'none'`, 'given'],
      },
      ['few', 'name'],
      // Only the test that ran has counted the new line.
      (lcov) => lcov.map((file) => file.replace(/^DA:7,[12]$/m, 'DA:7,covered')),
    ));

  test('tests run that now load a covered module, though no code of theirs uses it', () =>
    check({ 'src/index.ts': ['() => 0', '() => RATE'] }, ['few', 'many']));

  test('a threshold judges the whole', () => {
    const threshold = '--coverageThreshold={"./src/price.ts":{"functions":60}}';
    expect(run({ skipped: SPECS, skips }, threshold)).toMatchObject({ status: 0, ran: [] });
    repository.write({ 'src/price.ts': ['function bulk', 'function fresh() {}\nfunction bulk'] });
    expect(run({ skipped: SPECS, skips }, threshold)).toMatchObject({
      status: 1,
      ran: ['few'],
      output: expect.stringContaining('(50%)'),
    });
  });
});
