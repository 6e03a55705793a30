// Real compilers make the scripts and their maps, and V8 says which functions ran.
import { Session } from 'node:inspector/promises';
import { runInThisContext } from 'node:vm';
import { transformSync as swc } from '@swc/core';
import { transformSync as esbuild } from 'esbuild';
import ts from 'typescript';
import { idleRanges } from '@nx-impact/runners/record/idle';
import { extract } from '../languages/javascript/facts/extract';
import { bodiesThatRan } from '../languages/javascript/records/bodies';
import { idleFinder } from './idle';

const SOURCE = `const é = '😀';
function used(n: number) { return [n].map((each) => each + 1); }
function unused() { return [1].map((each) => each); }
const curried = () => () => é;
async function waits() { await 1; return used(1); }
async function neverWaits() { await 1; return 2; }
class Shop {
  open = () => 'open';
  constructor() { this.count(); }
  count() { return 1; }
  close() { return 2; }
  static create() { return new Shop(); }
}
curried();
Shop.create();
(globalThis as any).done = waits();
`;

const byTypeScript = (target) => () => {
  const { outputText, sourceMapText } = ts.transpileModule(SOURCE, {
    compilerOptions: { target, sourceMap: true },
  });
  return { code: outputText, map: sourceMapText };
};
const bySwc = (target) => () =>
  swc(SOURCE, { swcrc: false, sourceMaps: true, jsc: { target, parser: { syntax: 'typescript' } } });
const byEsbuild = (options) => () => esbuild(SOURCE, { loader: 'ts', sourcemap: true, ...options });

test.each([
  ['TypeScript', byTypeScript(ts.ScriptTarget.ES2022)],
  ['TypeScript for ES2015', byTypeScript(ts.ScriptTarget.ES2015)],
  ['SWC', bySwc('es2022')],
  ['SWC for ES2015', bySwc('es2015')],
  ['esbuild', byEsbuild({ keepNames: true })],
  ['esbuild, minified for ES2015', byEsbuild({ target: 'es2015', minify: true })],
])('the bodies that ran are told from the others behind %s', async (name, compile) => {
  const { code, map } = compile();
  const opening = '(function () {';
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  runInThisContext(`${opening}${code}\n})()`, { filename: name });
  await runInThisContext('done');
  const { result } = await session.post('Profiler.takePreciseCoverage');
  session.disconnect();

  const idle = idleRanges(result.find(({ url }) => url === name).functions, code, opening.length);
  const scripts = { script: { sources: ['shop.ts'], mappings: JSON.parse(map).mappings } };
  const isIdle = idleFinder()([{ script: 'script', idle }], scripts).get('shop.ts');
  expect(bodiesThatRan(extract('.ts', SOURCE), isIdle).sort()).toEqual(
    ['Shop.count/0', 'Shop.create/0', 'Shop/1', 'curried/0', 'used/0', 'used/0/0', 'waits/0'].sort(),
  );
});

test('without mappings, every body has run', () => {
  const run = { script: 'script', idle: [1, 0, 99, 0] };
  const isIdle = idleFinder()([run], { script: { sources: ['shop.ts'] } }).get('shop.ts');
  expect(bodiesThatRan(extract('.ts', SOURCE), isIdle)).toContain('unused/0/0');
});
