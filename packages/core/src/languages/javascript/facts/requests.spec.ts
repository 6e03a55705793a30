import { extract } from './extract';

const requestsOf = (code, extension = '.ts') => extract(extension, code).requests;
const importsOf = (code) => Object.fromEntries(extract('.ts', code).imports);

test('each form of import binds its local name to a request and an exported name', () => {
  const code = `import main, { add, sub as minus, 'a-b' as dashed, type Sum } from './math';
    import * as text from './text';
    import legacy = require('./legacy');`;

  expect(importsOf(code)).toEqual({
    main: { to: 0, path: ['default'] },
    add: { to: 0, path: ['add'] },
    minus: { to: 0, path: ['sub'] },
    dashed: { to: 0, path: ['a-b'] },
    Sum: { to: 0, path: ['Sum'], form: 'type' },
    text: { to: 1 },
    legacy: { to: 2 },
  });
  expect(requestsOf(code)).toMatchObject([
    { specifier: './math', style: 'import', line: 1 },
    { specifier: './text', style: 'import', line: 2, column: 26 },
    { specifier: './legacy', style: 'require', line: 3 },
  ]);
});

test.each([
  ['an import without names', 'always', `import './a';`],
  ['an import that is used as a value', 'always', `import { a } from './a'; a();`],
  ['an import that only a method uses', 'always', `import { a } from './a'; class B { run() { a(); } }`],
  ['an import that is exported again', 'always', `import { a } from './a'; export { a };`],
  ['an import that is used as a type', 'if-kept', `import { A } from './a'; let a: A;`],
  ['an import that a parameter hides', 'if-kept', `import { a } from './a'; const f = (a) => a;`],
  ['an import in a decorated signature', 'if-metadata', `import { A } from './a'; class B { @d a: A; }`],
  ['`import type`', 'never', `import type { A } from './a';`],
  ['`export type`', 'never', `export type { A } from './a';`],
  ['a re-export of types only', 'if-kept', `export { type A } from './a';`],
  ['a top-level `require`', 'always', `const a = require('./a');`],
  ['a top-level `await import()`', 'always', `const a = await import('./a');`],
  ['a `require` in a function', 'lazily', `function f() { return require('./a'); }`],
  ['an `import()` in a function', 'lazily', `const f = () => import('./a');`],
])('%s loads its module %s', (_, loads, code) => {
  expect(requestsOf(code)).toMatchObject([{ specifier: './a', loads }]);
});

test('an unused import in JavaScript loads its module unless a compiler drops it', () => {
  expect(requestsOf(`import { a } from './a';`, '.js')).toMatchObject([{ loads: 'unless-dropped' }]);
});

test('JSX uses its factory, and a pragma requests the runtime that it names', () => {
  const classic = requestsOf(`import React from 'react'; export const a = <p />;`, '.tsx');
  const automatic = requestsOf(`/** @jsxImportSource preact */ export const a = <p />;`, '.tsx');

  expect(classic).toMatchObject([{ specifier: 'react', loads: 'always' }]);
  expect(automatic).toMatchObject([{ specifier: 'preact/jsx-runtime', loads: 'always' }]);
});

test('a specifier is read through constants and templates', () => {
  const code = 'const name = "en"; const load = () => import(`./locales/${name}`);';

  expect(requestsOf(code)).toMatchObject([{ specifier: './locales/en' }]);
});

test('a function that `createRequire` makes is a `require` under any name', () => {
  const code = `const load = createRequire(import.meta.url); const f = () => load('./a');`;

  expect(requestsOf(code)).toMatchObject([{ specifier: './a', style: 'require' }]);
});

test('a mock is named by the export that makes it, whatever the local name is', () => {
  const code = `import { vi as mocker } from 'vitest'; mocker.mock('./a');`;

  expect(requestsOf(code)[1]).toMatchObject({ specifier: './a', call: 'vi.mock' });
});

test('a mock replaces its module only if its factory is not given the real one', () => {
  const code = `vi.mock('./a', () => ({})); vi.mock('./b', (original) => original()); vi.mock('./c');`;
  const replaced = requestsOf(code).filter(({ replaces }) => replaces);

  expect(replaced.map(({ specifier }) => specifier)).toEqual(['./a']);
});

test('a request knows how many effects come before it', () => {
  const code = `require('./a'); start(); const inert = 1; require('./b'); stop(); require('./c');`;

  expect(requestsOf(code).map(({ after }) => after)).toEqual([undefined, 1, 2]);
});

test('imports with other attributes are told apart', () => {
  const [json, css, plain] = requestsOf(
    `import './a' with { type: 'json' }; import './a' with { type: 'css' }; import './a';`,
  );

  expect(json.attributes).not.toBe(css.attributes);
  expect(plain.attributes).toBeUndefined();
});

test('an Angular component requests its template', () => {
  const code = `@Component({ templateUrl: 'cart.html' }) class Cart {}`;

  expect(requestsOf(code)).toMatchObject([{ specifier: './cart.html', loads: 'always' }]);
});
