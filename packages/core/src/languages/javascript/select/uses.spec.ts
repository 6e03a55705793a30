import { check, selectFor } from '@nx-impact/testing/selection';

const shop = {
  'lib/index.ts': `export * from './price';`,
  'lib/price.ts': `export const net = (n: number) => n - 1;\nexport function gross(n: number) { return n + 1; }\n`,
  'net.spec.ts': `import { net } from './lib';\ntest('', () => net(1));`,
  'gross.spec.ts': `import { gross } from './lib';\ntest('', () => gross(1));`,
};
const breakNet = { 'lib/price.ts': ['n - 1', 'n - 2'] as [string, string] };
const withSpec = (source: string) => ({ ...shop, 'other.spec.ts': source });

test('an edit behind a barrel selects its users, with the chain to each', async () => {
  const { tests, changedSymbols, targets } = await selectFor({ files: shop, change: breakNet });
  expect(changedSymbols).toEqual(['lib/price.ts#net']);
  expect(targets[0]).toMatchObject({ selected: ['net.spec.ts'], skipped: ['gross.spec.ts'] });
  expect(tests[0]!.reason).toEqual({
    kind: 'uses',
    message: 'uses net in lib/price.ts',
    chain: [
      { file: 'lib/price.ts', line: 1, symbol: 'lib/price.ts#net', note: 'changed' },
      { file: 'net.spec.ts', line: 2, note: 'uses net' },
    ],
  });
});

test('comments, quotes, line endings, types and unused exports select nothing', () =>
  check({
    files: { ...shop, 'lib/index.ts': `export * from './price';` },
    change: {
      'lib/index.ts': `export * from "./price";\nexport * from './fresh';`,
      'lib/fresh.ts': 'export class Fresh {}',
      'lib/price.ts': `\uFEFF// Net.\r\nexport const net = <T,>(n?: 1 | T): number => (n as 1) - 1;\r\nexport function gross(n) { return n! + 1 }`,
    },
    selects: [],
  }));

test('a file given as changed counts throughout', () =>
  check({ files: shop, change: {}, declared: ['lib/price.ts'], selects: ['net', 'gross'] }));

test('a local export that takes over a name selects its users', () =>
  check({
    files: shop,
    change: { 'lib/index.ts': `export * from './price';\nexport const net = () => 0;` },
    selects: ['net'],
  }));

test.each([
  ['a dotted namespace', `import * as lib from './lib';\ntest('', () => lib.gross(1));`],
  ['a shadowing parameter', `import { net, gross } from './lib';\ntest('', (net) => net(gross));`],
  ['a hoisted variable', `import { net } from './lib';\ntest('', () => { net(); { var net; } });`],
  ['a destructured require', `const { gross } = require('./lib');\ntest('', () => gross(1));`],
  ['an awaited import', `test('', async () => { const lib = await import('./lib'); lib.gross(1); });`],
  ['a then callback', `test('', () => import('./lib').then(({ gross }) => gross(1)));`],
  ['a spy', `import * as lib from './lib';\ntest('', () => { jest.spyOn(lib, 'gross'); });`],
  [
    'a partial mock',
    `vi.mock('./lib', async (real) => { const lib = await real(); return { ...lib, gross: 1 }; });`,
  ],
])('%s is followed name by name', (_, source) =>
  check({ files: withSpec(source), change: breakNet, selects: ['net'] }),
);

test.each([
  ['a namespace that is passed on', `import * as lib from './lib';\ntest('', () => use(lib));`],
  ['a computed key', `import * as lib from './lib';\ntest('', (key) => lib[key](1));`],
  ['a rest pattern', `test('', () => { const { gross, ...rest } = require('./lib'); });`],
  ['a promise that is kept', `test('', async () => { const lib = import('./lib'); (await lib).net(); });`],
  ['a mock that spreads another module', `jest.mock('fs', () => ({ ...jest.requireActual('./lib') }));`],
  ['a default outside the body', `import { net } from './lib';\ntest('', (a = net) => { var net; });`],
  ['eval', `import { net } from './lib';\ntest('', () => eval('net(1)'));`],
])('%s keeps the export live', (_, source) =>
  check({ files: withSpec(source), change: breakNet, selects: ['net', 'other'] }),
);

test('a missing name fails every loader of a native module, and only the users of a compiled one', async () => {
  const files = { ...shop, 'lib/index.ts': `export { net, gross } from './price';` };
  const change = { 'lib/price.ts': ['export const net', 'const net'] as [string, string] };
  await check({ files, change, selects: ['net'] });
  await check({ files, change, modules: { nativeModules: true }, selects: ['net', 'gross'] });
});

test.each([
  ['does not parse', 'export const = ;'],
  ['declares a name twice', `${shop['lib/price.ts']}const a = 1, a = 2;`],
  ['crashes the parser', `export const deep = ${'['.repeat(50_000)}${']'.repeat(50_000)};`],
])('a file that %s selects its loaders', (_, text) =>
  check({
    files: withSpec(`test('', () => 1);`),
    change: { 'lib/price.ts': text },
    selects: ['net', 'gross'],
  }),
);

test('a loop of re-exports ends', () =>
  check({
    files: {
      ...withSpec(`import { none, lost } from './a';\ntest('', () => none(lost));`),
      'a.ts': `export * from './b';\nexport { lost } from './b';`,
      'b.ts': `export * from './a';\nexport { lost } from './a';\nexport * from './lib';`,
    },
    change: breakNet,
    selects: ['net'],
  }));

test('a chain of 10,000 imports is followed to its end', () => {
  const link = (n: number) => [
    `c/${n}.ts`,
    `import { f as next } from './${n + 1}';\nexport const f = () => next();`,
  ];
  return check({
    files: {
      ...Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => link(n))),
      ...withSpec(`import { f } from './c/0';\ntest('', f);`),
      'c/10000.ts': 'export const f = () => 1;',
    },
    change: { 'c/10000.ts': `import 'effect';\nexport const f = () => 2;` },
    selects: ['other'],
  });
});

test.each([
  [
    'vue',
    `<script setup lang="ts">\nimport { net } from './lib';\n</script>\n<template>{{ net(1) }}</template>`,
  ],
  ['svelte', `<script>\n  import { net } from './lib';\n</script>\n<p>{net(1)}</p>`],
])('what a %s template uses counts as used', async (extension, component) => {
  const files = {
    ...withSpec(`import Tag from './tag.${extension}';\ntest('', () => Tag);`),
    [`tag.${extension}`]: component,
  };
  await check({ files, change: breakNet, selects: ['net', 'other'] });
  await check({ files, change: { [`tag.${extension}`]: ['net(1)', 'net(2)'] }, selects: ['other'] });
});
