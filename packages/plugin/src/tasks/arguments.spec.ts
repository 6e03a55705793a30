import { parseNxArguments } from './arguments';
import { doubtAbout } from './real-run';

const parse = (line: string) => parseNxArguments(line.split(' '));

test.each([
  'affected -t test lint',
  'affected -t test,lint',
  'affected -t=test,lint',
  'affected --target test --target lint',
  'affected --targets=test,lint --verbose',
  'affected --parallel 2 --targets test lint --nx-bail',
])('"%s" names two targets and forwards nothing', (line) => {
  expect(parse(line)).toMatchObject({ targets: ['test', 'lint'], forwarded: [] });
});

test('affected:test implies its target', () => {
  expect(parse('affected:test --base=main').targets).toEqual(['test']);
});

test.each([
  ['--base main --head HEAD', { base: 'main', head: 'HEAD' }],
  ['--base=0123456 --head=1e10', { base: '0123456', head: '1e10' }],
  ['--files a.ts b.ts --files=c.ts,d.ts', { files: ['a.ts', 'b.ts', 'c.ts', 'd.ts'] }],
  ['--uncommitted', { uncommitted: true }],
  ['--untracked=false', { untracked: false }],
  ['-- --base=other', {}],
])('"%s" gives the range %j', (flags, range) => {
  expect(parse(`affected -t test ${flags}`).range).toEqual(range);
});

test.each([
  ['-c ci', 'ci'],
  ['--configuration=ci', 'ci'],
  ['--prod', 'production'],
])('"%s" is the configuration %s', (flags, configuration) => {
  expect(parse(`affected -t test ${flags}`).configuration).toBe(configuration);
});

test('a base given twice is refused', () => {
  expect(() => parse('affected -t test --base=a --base=b')).toThrow('--base is given twice');
});

test.each([
  '--output-style=static --outputStyle stream --skip-nx-cache --skipNxCache true --no-cloud --tui=false',
  '--parallel --exclude a b --max-parallel=3 --no-agents',
  '--ci --runInBand --coverage --passWithNoTests',
  '-- --maxWorkers 50% --reporter=junit --watch=false --no-watch --bail 1',
])('"%s" leaves the selection valid', (flags) => {
  expect(doubtAbout(parse(`affected -t test ${flags}`))).toBeUndefined();
});

test.each([
  ['--config=other.js', '--config=other.js'],
  ['-- -c other.js', '-c'],
  ['--jestConfig other.js', '--jestConfig'],
  ['--ci math', 'math'],
  ['--watch', '--watch'],
  ['-u', '-u'],
  ['-- --shard=1/2', '--shard=1/2'],
  ['--no-isolate', '--no-isolate'],
  ['--args=--root=elsewhere', '--args=--root=elsewhere'],
  ['--stdin', '--stdin'],
])('"%s" turns narrowing off, and the reason names %s', (flags, culprit) => {
  expect(doubtAbout(parse(`affected -t test ${flags}`))).toContain(` ${culprit}`);
});
