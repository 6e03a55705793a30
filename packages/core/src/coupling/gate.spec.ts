import { parseOptions } from '@nx-impact/plugin/workspace/options';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { sketchProject, sketchWorkspace } from '@nx-impact/testing/sketch';
import { compareRevisions } from '../snapshot/compare';
import { runGate } from './gate';

/** The messages of the default gate, for real files in the projects `app` and `lib`. */
async function findings(files: Files, change: Files) {
  const { root, write } = createRepository(files);
  write(change);
  const projects = ['app', 'lib'].map((name) => sketchProject(name));
  const workspace = sketchWorkspace(root, projects);
  const verdict = await runGate(await compareRevisions(root, { base: 'main', head: '' }, 'main'), workspace);
  return verdict.findings.map(({ message }) => message);
}

test('an import of a type closes no cycle, even without the keyword', async () => {
  const files = {
    'lib/a.ts': `import { b } from './b';\nexport class A { x = b; }`,
    'lib/b.ts': 'export const b = 1;',
  };
  expect(
    await findings(files, { 'lib/b.ts': `import { A } from './a';\nexport const b: A | 1 = 1;` }),
  ).toEqual([]);
});

test('a relative import into a project with an alias is deep', async () => {
  const files = {
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@ws/lib": ["./lib/index.ts"] } } }',
    'lib/index.ts': `export * from './a';`,
    'lib/a.ts': 'export const a = 1;',
  };
  const change = {
    'app/good.ts': `export { a } from '@ws/lib';`,
    'app/deep.ts': `export { a } from '../lib/a';`,
  };
  expect(await findings(files, change)).toEqual([
    'Importing ../lib/a bypasses the entry points of lib, such as @ws/lib.',
  ]);
});

test('a cycle of files counts where imports run code, and not where they only name things', async () => {
  const change = {
    'lib/a.py': 'import b\n',
    'lib/b.py': 'import a\n',
    'lib/c.py': 'import d\n',
    'lib/d.py': 'from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import c\n',
    'app/p/A.java': 'package p;\nimport q.B;\npublic class A { B b; }',
    'app/q/B.java': 'package q;\nimport p.A;\npublic class B { A a; }',
  };
  expect(await findings({}, change)).toEqual(['Importing lib/b.py from lib/a.py closes a cycle of 2 files.']);
});

const CYCLE = [expect.stringContaining('closes a cycle')];
const tsconfig = (compilerOptions: object) => JSON.stringify({ compilerOptions });
const USERS = `import { mail } from './mail';
export class Users { sent = mail; }
export interface Named {}
export enum Role { Admin }`;

/** Judges a new head for `mail.ts`, which `users.ts` already imports. */
function mailWith(code: string, files: Files = {}, extension = 'ts') {
  const mail = `lib/mail.${extension}`;
  const rest = 'export const mail = 1;';
  return findings({ 'lib/users.ts': USERS, [mail]: rest, ...files }, { [mail]: `${code}\n${rest}` });
}

describe('decorator metadata', () => {
  const settings = { experimentalDecorators: true, emitDecoratorMetadata: true };
  const metadata = { 'tsconfig.json': tsconfig(settings) };
  const head = `import { Users, Named, Role } from './users';\ndeclare const Mark: any;\n`;
  const injected = `${head}@Mark class Mail { constructor(private users: Users) {} }`;

  test.each([
    '@Mark class Mail { constructor(private users: Users) {} }',
    'class Mail { constructor(@Mark users?: Users) {} }',
    'class Mail { @Mark users!: Users; }',
    'class Mail { @Mark send(...all: Users[]) {} }',
    'class Mail { @Mark find(): Users { throw 1; } }',
  ])('%s closes a cycle', async (code) => expect(await mailWith(head + code, metadata)).toEqual(CYCLE));

  test('what is recorded as a built-in class, or not at all, closes none', async () => {
    const code = `import type { Users as Erased } from './users';
      @Mark class Mail {
        constructor(a: Named, b: Role, c: Users[], d: Promise<Users>, e: () => Users, f: Users | null, g: Erased) {}
        plain?: Users;
        send(users: Users) {}
      }`;
    expect(await mailWith(head + code, metadata)).toEqual([]);
  });

  test('a nullable class is recorded where null is not checked', async () => {
    const loose = { 'tsconfig.json': tsconfig({ ...settings, strictNullChecks: false }) };
    expect(await mailWith(`${head}class Mail { @Mark users!: Users | null; }`, loose)).toEqual(CYCLE);
  });

  test('only the tsconfig that includes the file decides', async () => {
    const solution = (included: string) => ({
      'lib/tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
      'lib/tsconfig.app.json': JSON.stringify({ extends: '../shared.json', include: [included] }),
      'shared.json': tsconfig(settings),
    });
    expect(await mailWith(injected, solution('*.ts'))).toEqual(CYCLE);
    expect(await mailWith(injected, solution('other'))).toEqual([]);
  });
});

describe('imports that the compiler keeps', () => {
  const verbatim = { verbatimModuleSyntax: true };
  test.each([
    [verbatim, `import { type Users } from './users';`, CYCLE],
    [verbatim, `export { type Users } from './users';`, CYCLE],
    [verbatim, `import type { Users } from './users';`, []],
    [{}, `export { Named } from './users';`, []],
    [{}, `import { Named } from './users';\nexport { Named };`, []],
    [{}, `export { Named, Role } from './users';`, CYCLE],
    [{ importsNotUsedAsValues: 'preserve' }, `import { Named } from './users';`, CYCLE],
    [{ preserveValueImports: true }, `import { Users } from './users';`, CYCLE],
    [{ preserveValueImports: true }, `import { type Users } from './users';`, []],
  ])('under %j: %s', async (options, code, expected) =>
    expect(await mailWith(code, { 'tsconfig.json': tsconfig(options) })).toEqual(expected),
  );

  test('turning the setting on closes the cycle', async () => {
    const mail = `import { type Users } from './users';\nexport const mail = 1;`;
    const files = { 'lib/users.ts': USERS, 'lib/mail.ts': mail };
    expect(await findings(files, { 'tsconfig.json': tsconfig(verbatim) })).toEqual(CYCLE);
  });
});

test.each([
  `var users = require('./users');`,
  `const all = { users: wrap(require('./users').Users.prototype) };`,
  `class Mail { static users = require('./users'); }`,
  `class Mail { [require('./users').key] = 1; }`,
  `try { (function () { require('./users'); })(); } catch {}`,
  `function load() { return require('./users'); }\nload();`,
  `register(await import('./users'));`,
])('%s loads with its module', async (code) => expect(await mailWith(code, {}, 'js')).toEqual(CYCLE));

test('what loads later, or runs no code, closes no cycle of files', async () => {
  const code = `import text from './users.ts?raw';
    import url from './users?url';
    import Worker from './users?worker';
    import source from './users.ts' with { type: 'text' };
    const later = () => require('./users');
    class Mail { users = require('./users'); }
    function pick(name) { if (name !== 'users') return; return require('./users'); }
    use(text, url, Worker, source, pick('none'), require.resolve('./users'), import('./users'));
    if (require.main === module) require('./users');`;
  expect(await mailWith(code, {}, 'js')).toEqual([]);
});

test('files that are in no build may import a dependent of their project', async () => {
  const files = { 'lib/index.ts': 'export const a = 1;', 'app/index.ts': `export * from '../lib';` };
  const importing = (path: string) => ({
    [`lib/${path}`]: `import '../${'../'.repeat(path.split('/').length - 1)}app';`,
  });
  const unshipped = [
    'a.stories.tsx',
    'src/a/stories.tsx',
    'src/a.stories.data.ts',
    '.storybook/preview.ts',
    'src/test-setup.ts',
    'src/a.e2e-spec.ts',
    'test/a.ts',
  ];
  expect(await findings(files, Object.assign({}, ...unshipped.map(importing)))).toEqual([]);
  expect(await findings(files, importing('src/stories/list.ts'))).toContainEqual(CYCLE[0]);
});

describe('Go', () => {
  const files = {
    'go.mod': 'module example.com/ws\n',
    'lib/lib.go': 'package lib\n',
    'app/app.go': 'package app\nimport _ "example.com/ws/lib"\n',
  };
  const importer = (constraint: string) => `${constraint}\n\npackage lib\nimport _ "example.com/ws/app"\n`;

  test('a file that no ordinary build has closes no cycle', async () => {
    const change = {
      'lib/gen.go': importer('//go:build ignore'),
      'lib/old.go': importer('// +build ignore,linux tools'),
      'lib/tools.go': importer('//go:build (linux || darwin) && !(!tools)'),
      'lib/_draft.go': importer(''),
    };
    expect(await findings(files, change)).toEqual([]);
  });

  test.each(['//go:build windows', '//go:build !ignore', '//go:build ignore || go1.22'])(
    'one under %s does',
    async (constraint) =>
      expect(await findings(files, { 'lib/a.go': importer(constraint) })).toContainEqual(CYCLE[0]),
  );
});

describe('Python', () => {
  const shop = {
    'lib/shop/__init__.py': 'from .cart import total\n',
    'lib/shop/cart.py': 'from shop.pay.card import FEE\n',
    'lib/shop/log.py': '',
    'lib/shop/pay/__init__.py': '',
    'lib/shop/pay/card.py': 'FEE = 1\n',
  };

  test('an import runs the packages on its way', async () =>
    expect(await findings(shop, { 'lib/shop/pay/__init__.py': 'from shop.cart import total\n' })).toEqual(
      CYCLE,
    ));

  test('but not those around the importer, which have started already', async () => {
    const change = {
      'lib/shop/pay/__init__.py': 'from .card import FEE\n',
      'lib/shop/pay/card.py': 'import shop.log\nfrom shop import log\nFEE = 1\n',
    };
    expect(await findings(shop, change)).toEqual([]);
  });

  test('a block that no import runs closes no cycle', async () => {
    const heads = [
      'if "__main__" == __name__',
      'if False',
      'if a: pass\nelif TYPE_CHECKING',
      'if not TYPE_CHECKING: pass\nelse',
    ];
    const code = heads.map((head) => `${head}:\n    import shop.cart\n`).join('');
    expect(await findings(shop, { 'lib/shop/pay/card.py': `FEE = 1\n${code}` })).toEqual([]);
  });

  test('a script beside a package of its name, and a main guard, are not imported', async () => {
    const files = { ...shop, 'lib/shop/app.py': 'from shop import total\n' };
    const change = {
      'lib/shop.py': 'from shop.app import total\n',
      'lib/shop/pay/card.py': 'FEE = 1\nif __name__ == "__main__":\n    import shop.cart\n',
    };
    expect(await findings(files, change)).toEqual([]);
  });
});

test.each([
  [{ exceptions: [{ path: 'a' }] }, 'gate.exceptions[0].reason: an exception needs a reason'],
  [{ exceptions: [{ reason: 'old' }] }, 'either a symbol or a path'],
  [{ rules: { hotspots: {} } }, 'did you mean "hotspot"'],
])('the options %j are refused', (gate, message) => expect(() => parseOptions({ gate })).toThrow(message));
