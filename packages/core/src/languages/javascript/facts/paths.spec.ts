import { extract } from './extract';

const IMPORTS = `import { readFileSync } from 'node:fs';
  import { execSync, fork } from 'node:child_process';
  import { join } from 'node:path';`;

/** A function with this body, and a parameter `x` of which nothing is known. */
const unitOf = (body) => extract('.ts', `${IMPORTS} function f(x) { ${body}; }`).units[0];

test.each([
  [`readFileSync(join(__dirname, 'data', 'a.json'))`, 'reads', '<dir>/data/a.json'],
  [`const folder = join(__dirname, 'data'); readFileSync(join(folder, x))`, 'reads', '<dir>/data/*'],
  [`new URL('a.txt', import.meta.url)`, 'reads', '<dir>/<file>/../a.txt'],
  [`readFileSync('config/a.json')`, 'reads', 'config/a.json'],
  [`execSync('node tools/build.js --fast')`, 'reads', 'tools/build.js'],
  [`import.meta.glob('./pages/[a-z].ts')`, 'reads', '<dir>/./pages/*.ts'],
  ['import(`./locales/${x}.js`)', 'imports', '<dir>/./locales/*.js'],
  [`expect(x).toMatchFileSnapshot('out.html')`, 'snapshot', 'out.html'],
  [`x('fixtures/a.csv')`, 'text', 'fixtures/a.csv'],
])('`%s` mentions a path of the kind `%s`: %s', (body, kind, glob) => {
  expect(unitOf(body).paths).toContainEqual({ kind, glob, line: 3 });
});

test.each(['hello', 'either / or', 'https://example.com/a.json', '@scope/name'])(
  '`%s` is no path',
  (text) => {
    expect(unitOf(`x('${text}')`).paths).toBeUndefined();
  },
);

test.each([
  [`readFileSync(join(__dirname, 'a.json'))`, 'io'],
  [`fork(join(__dirname, 'child.js'))`, 'io'],
  ['readFileSync(x)', 'call'],
  ['readFileSync(join(__dirname, x))', 'call'],
  [`fork(join(__dirname, 'child.js'), { execArgv: x })`, 'call'],
])('`%s` is an `%s`, since only a call whose paths say all that it observes is an `io`', (body, use) => {
  expect(unitOf(body).references[0].use).toBe(use);
});

test('an import of which nothing is known may run any code, or any file if it is given a path', () => {
  expect(unitOf('import(x)').runsUnknownCode).toBe(true);
  expect(unitOf('import(join(x, x))').loadsUnknownFile).toBe(true);
  expect(unitOf('import(`./${x}.js`)').runsUnknownCode).toBeUndefined();
});

test.each([
  [`join(x, '..')`, 'climbs'],
  [`execSync('npm start')`, 'climbs'],
  ['x(process.env.FOLDER)', 'outside'],
  ['x(process.argv[2])', 'outside'],
  ['x(process.env)', 'environment'],
  ['x(process.env[x])', 'environment'],
  [`fork(join(__dirname, 'child.js'))`, 'starts'],
  ['x(process.cwd())', 'cwd'],
  [`x('http://localhost:3000')`, 'address'],
  ['x({ port: 80 })', 'address'],
  ['fetch(x)', 'connects'],
  ['x(new Error().stack)', 'stack'],
  ['x.toString()', 'source-text'],
])('`%s` is the sign `%s`', (body, sign) => {
  expect(unitOf(body).signs).toContain(sign);
});

test.each([
  'x(process.env.NODE_ENV)',
  `if (process.env.FOLDER === 'a') x()`,
  `process.env.FOLDER = 'a'`,
  `join(__dirname, '..', 'a.json')`,
  'const fetch = x; fetch()',
  'x.toString(16)',
])('`%s` is no sign', (body) => {
  expect(unitOf(body).signs).toBeUndefined();
});
