import { check } from '@nx-impact/testing/selection';

/** `user` uses `thing`, and `loader` only loads its module. The edit is to `return 1`. */
const scenario = (source: string) => ({
  files: {
    'lib.ts': `${source}\nexport const other = () => 0;`,
    'user.spec.ts': `import { thing } from './lib';\ntest('', () => use(thing).run());`,
    'loader.spec.ts': `import { other } from './lib';\ntest('', () => other());`,
  },
  change: { 'lib.ts': ['return 1', 'return 2'] as [string, string] },
});

test.each([
  ['a call', `function make() { return 1; }\nexport const thing = make();`],
  ['a callback', `export const thing = [0].map(() => { return 1; });`],
  ['a getter', `const box = { get size() { return 1; } };\nexport const thing = box.size;`],
  ['a conversion', 'const box = { toString() { return 1; } };\nexport const thing = `${box}`;'],
  ['a static field', `function make() { return 1; }\nexport class thing { static size = make(); }`],
  [
    'a wrapper that calls',
    `const now = (f) => { f(); return f; };\nexport const thing = now(() => { return 1; });`,
  ],
  [
    'a wrapper that stores',
    `const all = [];\nconst keep = (f) => { all.push(f); return f; };\nexport const thing = keep(() => { return 1; });`,
  ],
  ['an unknown library', `import { wrap } from 'kit';\nexport const thing = wrap(() => { return 1; });`],
  ['an unknown decorator', `import { Tag } from 'kit';\n@Tag() export class thing { run() { return 1; } }`],
  [
    'a schema that parses',
    `import { z } from 'zod';\nexport const thing = z.any().refine(() => { return 1; }).parse(0);`,
  ],
])('%s at load time selects every loader', (_, source) =>
  check({ ...scenario(source), selects: ['user', 'loader'] }),
);

test.each([
  ['a literal', `export const thing = [{ run() { return 1; } }];`],
  ['a property of a function', `export function thing() { return 1; }\nthing.displayName = 'thing';`],
  [
    'a wrapper that only closes over it',
    `const later = (f) => () => f();\nexport const thing = later(() => { return 1; });`,
  ],
  ['a listed wrapper', `import React from 'react';\nexport const thing = React.memo(() => { return 1; });`],
  [
    'a listed decorator',
    `import { Injectable } from '@angular/core';\n@Injectable() export class thing { run() { return 1; } }`,
  ],
  [
    'a schema',
    `import { z } from 'zod';\nconst base = z.any().refine(() => { return 1; });\nexport const thing = base.optional();`,
  ],
])('code in %s stays deferred', (_, source) => check({ ...scenario(source), selects: ['user'] }));

test('users can list a wrapper of their own', () =>
  check({
    ...scenario(`import { wrap } from 'kit';\nexport const thing = wrap(() => { return 1; });`),
    options: { deferringWrappers: ['kit#wrap'] },
    selects: ['user'],
  }));

test('a constant that moves below its use selects every loader', () =>
  check({
    ...scenario(`const size = 1;\nexport const thing = [size];`),
    change: {
      'lib.ts': [
        `const size = 1;\nexport const thing = [size];`,
        `export const thing = [size];\nconst size = 1;`,
      ],
    },
    selects: ['user', 'loader'],
  }));

test('a new import selects the loaders that did not have its effects yet', () => {
  const { files } = scenario('export const thing = 1;');
  return check({
    files: {
      ...files,
      'patch.ts': 'globalThis.patched = true;',
      'user.spec.ts': `import './patch';\n${files['user.spec.ts']}`,
    },
    change: { 'lib.ts': `import './patch';\n${files['lib.ts']}` },
    selects: ['loader'],
  });
});

test('an import that is left with only a type use stops loading, whether or not the compiler is known to drop it', async () => {
  const { files } = scenario(`import { Mark } from './mark';\nexport const thing = () => new Mark();`);
  for (const keepsUnusedImports of [false, true]) {
    await check({
      files: { ...files, 'mark.ts': 'globalThis.marked = true;\nexport class Mark {}' },
      change: { 'lib.ts': ['() => new Mark()', '(mark: Mark) => mark'] },
      modules: { keepsUnusedImports },
      selects: ['user', 'loader'],
    });
  }
});

test('under decorator metadata, a constructor’s types are values', () =>
  check({
    ...scenario(
      `import { Injectable } from '@angular/core';\nclass A {}\nclass B {}\n@Injectable() export class thing { constructor(a: A) {} }`,
    ),
    change: { 'lib.ts': ['a: A', 'a: B'] },
    selects: ['user', 'loader'],
  }));

test('reordering a barrel selects its loaders when a cycle makes the order matter', () =>
  check({
    files: {
      'index.ts': `export * from './base';\nexport * from './derived';\nexport const other = 1;`,
      'base.ts': 'export class Base {}',
      'derived.ts': `import { Base } from './index';\nexport class Derived extends Base {}`,
      'loader.spec.ts': `import { other } from './index';\ntest('', () => other);`,
    },
    change: { 'index.ts': `export * from './derived';\nexport * from './base';\nexport const other = 1;` },
    selects: ['loader'],
  }));

test('JavaScript loads a module whose names it never uses, where TypeScript drops the import', () =>
  check({
    files: {
      'lib.ts': 'export const thing = setUp(1);',
      'script.spec.js': `import { thing } from './lib';`,
      'typed.spec.ts': `import { thing } from './lib';`,
    },
    change: { 'lib.ts': ['1', '2'] },
    selects: ['script'],
  }));

test('a new cycle through a CommonJS module counts for one that imports its namespace', () =>
  check({
    files: {
      'first.js': `// start\nexports.size = 1;`,
      'second.js': `import * as first from './first';\nexport const size = () => first.size;`,
      'user.spec.js': `import './first';\ntest('', () => import('./second').then(({ size }) => size()));`,
    },
    change: { 'first.js': ['// start', `require('./second');`] },
    selects: ['user'],
  }));
