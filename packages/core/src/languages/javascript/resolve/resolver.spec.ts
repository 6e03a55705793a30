import { join, relative } from 'node:path';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { type Case, check, describeResolution, link } from '@nx-impact/testing/resolution';
import fc from 'fast-check';
import { ResolverFactory } from 'oxc-resolver';
import type { Workspace } from '../../../model/workspace';
import { compareRevisions } from '../../../snapshot/compare';
import { openSnapshot } from '../../../snapshot/open';
import { createResolvers, mayResolveDifferently, tsconfigView } from './resolver';

const json = JSON.stringify;
const paths = (map: Record<string, string[]>, more = {}) =>
  json({ compilerOptions: { paths: map, ...more } });

test('a relative specifier finds its file by extension, index, main field and compiled name', () =>
  check({
    files: {
      'app/a.ts': '',
      'app/a.js': '',
      'app/a/index.ts': '',
      'app/b.mts': '',
      'app/c/package.json': json({ main: 'start' }),
      'app/c/start.js': '',
      'app/index.tsx': '',
      'app/types.d.ts': '',
      'app/naïve logo.svg': '',
    },
    resolves: {
      './a': 'app/a.ts',
      './a.js': 'app/a.js',
      './a/': 'app/a/index.ts',
      './b.mjs': 'app/b.mts',
      './c': 'app/c/start.js',
      '.': 'app/index.tsx',
      './types': 'app/types.d.ts',
      './naïve logo.svg?raw': 'app/naïve logo.svg',
      './gone': 'unresolved',
      '../../outside': 'unresolved',
    },
  }));

test('what is not the workspace’s is a built-in, a package or a virtual module', () =>
  check({
    files: { 'tsconfig.json': paths({ '@org/gone': ['./gone.ts'] }) },
    borrowModules: true,
    resolves: {
      'node:test': 'builtin test',
      'fs/promises': 'builtin fs/promises',
      'micromatch/index.js': 'package micromatch',
      '../node_modules/@nx/devkit/index.js': 'package @nx/devkit',
      '@not/installed/deep': 'package @not/installed',
      'virtual:routes': 'unresolved',
      '@/unmapped': 'unresolved',
      '@org/gone': 'unresolved',
    },
  }));

test('paths and baseUrl are inherited, and the longest prefix wins', () =>
  check({
    files: {
      'tsconfig.base.json': `\uFEFF{ // paths\r\n "compilerOptions": { "baseUrl": "libs", "paths": {
        "@org/*": ["none/*", "*/index.ts"], "@org/a/*": ["a/deep/*"], "~/*": ["\${configDir}/*"], }, }, }`,
      'app/tsconfig.json': json({ extends: ['@not/installed', '../tsconfig.base'] }),
      'app/own.ts': '',
      'libs/a/index.ts': '',
      'libs/a/x/index.ts': '',
      'libs/a/deep/x.ts': '',
    },
    resolves: {
      '@org/a': 'libs/a/index.ts',
      '@org/a/x': 'libs/a/deep/x.ts',
      a: 'libs/a/index.ts',
      '~/own': 'app/own.ts',
    },
  }));

const solution = {
  'tsconfig.base.json': paths({ shared: ['./shared.ts'] }),
  'app/tsconfig.json': json({
    files: [],
    references: [{ path: './tsconfig.lib.json' }, { path: './tsconfig.spec.json' }],
  }),
  'app/tsconfig.lib.json': json({
    exclude: ['**/*.spec.ts'],
    compilerOptions: { paths: { env: ['./real.ts'] } },
  }),
  'app/tsconfig.spec.json': json({
    include: ['*.spec.ts'],
    compilerOptions: { paths: { env: ['./fake.ts'] } },
  }),
  'app/real.ts': '',
  'app/fake.ts': '',
  'shared.ts': '',
};

test.each([
  ['app/main.ts', { env: 'app/real.ts' }],
  ['app/main.spec.ts', { env: 'app/fake.ts' }],
  ['tools/script.ts', { shared: 'shared.ts' }],
])('%s gets the paths of the tsconfig that includes it, or of one above', (from, resolves) =>
  check({ files: solution, from, resolves }),
);

test('a runner’s own tsconfig applies to every file, and as a fallback yields to an installed package', () =>
  check({
    files: {
      'tsconfig.spec.json': paths({ tool: ['./tool.ts'], 'tool/extra': ['./tool.ts'], own: ['./tool.ts'] }),
      'tool.ts': '',
      'node_modules/tool/package.json': json({ name: 'tool' }),
      'node_modules/tool/index.js': '',
    },
    settings: { tsconfig: ['tsconfig.spec.json'], tsconfigOrder: 'fallback' },
    resolves: { tool: 'package tool', 'tool/extra': 'tool.ts', own: 'tool.ts' },
  }));

test('aliases come first, and module paths last', () =>
  check({
    files: { 'stub.js': '', 'app/a.css': '', 'src/x/y.ts': '', 'src/z.ts': '' },
    settings: {
      modulePaths: ['src'],
      aliases: [
        {
          pattern: '\\.css$',
          flags: '',
          replacements: ['<root>/none.js', '<root>/stub.js'],
          replaces: 'specifier',
        },
        { pattern: '^x:(.*)$', flags: '', replacements: ['<root>/src/x/$1'], replaces: 'specifier' },
        { pattern: '^@(?=/|$)', flags: 'g', replacements: ['<root>/src'], replaces: 'match' },
        { pattern: '^lodash-es$', flags: '', replacements: ['lodash'], replaces: 'specifier' },
      ],
    },
    resolves: {
      './a.css': 'stub.js',
      'x:y': 'src/x/y.ts',
      '@/z': 'src/z.ts',
      '@/x/y?url': 'src/x/y.ts',
      'lodash-es': 'package lodash',
      'x/y': 'src/x/y.ts',
    },
  }));

const conditional = {
  'lib/package.json': json({
    name: '@org/lib',
    exports: {
      '.': { browser: './web.ts', import: './esm.ts', require: './cjs.ts' },
      './parts/*': './parts/*.js',
    },
    imports: { '#env': { browser: './web.ts', default: './esm.ts' }, '#dep': 'left-pad' },
  }),
  ...Object.fromEntries(['web', 'esm', 'cjs', 'parts/a'].map((name) => [`lib/${name}.ts`, ''])),
};

test.each<[string, Omit<Case, 'files'>]>([
  ['is not installed', { resolves: { '@org/lib': 'lib/esm.ts', '@org/lib/parts/a': 'lib/parts/a.ts' } }],
  ['is required', { style: 'require', resolves: { '@org/lib': 'lib/cjs.ts', '@org/lib/web': 'unresolved' } }],
  [
    'is compiled to require',
    { settings: { importsAreRequires: true }, resolves: { '@org/lib': 'lib/cjs.ts' } },
  ],
  ['has a condition', { settings: { conditions: ['browser'] }, resolves: { '@org/lib': 'lib/web.ts' } }],
  [
    'is linked by another name',
    { links: { 'node_modules/other': '../lib' }, resolves: { other: 'lib/esm.ts' } },
  ],
  ['has imports', { from: 'lib/a.ts', resolves: { '#env': 'lib/esm.ts', '#dep': 'package left-pad' } }],
])('a workspace package follows its manifest when it %s', (_, rest) =>
  check({ files: conditional, ...rest }),
);

test('a copy in node_modules is the workspace’s only where the dependency says so', () =>
  check({
    files: {
      'app/package.json': json({ dependencies: { a: 'file:../a', b: '^1.0.0' } }),
      ...Object.fromEntries(
        ['a', 'b', 'node_modules/a', 'node_modules/b'].flatMap((folder) => [
          [`${folder}/package.json`, json({ name: folder.at(-1) })],
          [`${folder}/index.js`, ''],
        ]),
      ),
    },
    resolves: { a: 'a/index.js', b: 'package b' },
  }));

test.each([
  {},
  { 'a/dist/index.js': '', 'b/dist/x/main.js': '', 'e/dist/bundle.js': '', 'dist/d/index.js': '' },
])('build output leads to its source, built or not (%#)', (output) =>
  check({
    files: {
      ...output,
      'a/package.json': json({ name: 'a', main: 'dist/index.js' }),
      'a/src/index.ts': '',
      'a/src/deep.ts': '',
      'b/package.json': json({ name: 'b', exports: './dist/x/main.js' }),
      'b/tsconfig.lib.json': json({ compilerOptions: { outDir: 'dist/x', rootDir: 'code' } }),
      'b/code/main.ts': '',
      'c/package.json': json({ name: 'c', exports: { '@org/source': './start.ts', default: './dist/c.js' } }),
      'c/start.ts': '',
      'libs/d/entry.ts': '',
      'e/package.json': json({ name: 'e', main: 'dist/bundle.js' }),
      'e/src/index.ts': '',
      'tsconfig.json': paths({ d: ['./dist/d'] }),
    },
    projects: [
      { root: 'libs/d', targets: { build: { options: { outputPath: 'dist/d', main: 'libs/d/entry.ts' } } } },
    ],
    resolves: {
      a: 'a/src/index.ts by a',
      'a/dist/esm/deep.mjs': 'a/src/deep.ts by a',
      '../a/dist/deep.js': 'a/src/deep.ts by a',
      b: 'b/code/main.ts by b',
      c: 'c/start.ts by c',
      d: 'libs/d/entry.ts by libs/d',
      e: 'generated e/dist/bundle.js',
    },
  }),
);

test('a file that git ignores is generated, whether or not it exists yet', () =>
  check({
    files: { 'app/.gitignore': '*.gen.ts\n', 'app/made.gen.ts': '' },
    resolves: { './made.gen': 'generated app/made.gen.ts', './later.gen.js': 'generated app/later.gen.ts' },
  }));

test('symbolic links lead to the real file', () =>
  check({
    files: { 'shared/a.ts': '' },
    links: { 'app/linked': '../shared', 'app/b.ts': 'linked/a.ts', 'app/loop.ts': 'loop.ts' },
    resolves: { './linked/a': 'shared/a.ts', './b': 'shared/a.ts', './loop': 'unresolved' },
  }));

test('a commit resolves by its own files and configs', () =>
  check({
    files: {
      'app/gone.ts': '',
      'app/shadowed/index.ts': '',
      'app/tsconfig.json': json({ extends: 'config/base.json' }),
      'config/package.json': json({ name: 'config' }),
      'config/base.json': paths({ mapped: ['../lib/old.ts'] }),
      'lib/package.json': json({ name: 'lib', main: 'old.ts' }),
      'lib/old.ts': '',
      'lib/new.ts': '',
    },
    links: { 'node_modules/lib': '../lib', 'node_modules/config': '../config' },
    later: {
      'app/gone.ts': null,
      'app/added.ts': '',
      'app/shadowed.ts': '',
      'config/base.json': ['old', 'new'],
      'lib/package.json': ['old', 'new'],
    },
    resolves: {
      './gone': 'app/gone.ts',
      './added': 'unresolved',
      './shadowed': 'app/shadowed/index.ts',
      mapped: 'lib/old.ts',
      lib: 'lib/old.ts',
    },
  }));

test('revisions share their answers until a path, a link or a config differs', async () => {
  const { root, commit } = createRepository({ 'a.ts': '', 'b.ts': '', 'tsconfig.json': '{}' });
  const workspace = { root, projects: [] } as unknown as Workspace;
  const differs = async (change: Files) => {
    commit(change);
    const comparison = await compareRevisions(root, { base: 'HEAD~1' }, 'main');
    const { base, head } = comparison;
    const shared =
      (await createResolvers(base, workspace, head)) === (await createResolvers(head, workspace));
    expect(shared).toBe(!mayResolveDifferently(comparison));
    return !shared;
  };
  expect(await differs({ 'a.ts': 'edit' })).toBe(false);
  expect(await differs({ 'c.ts': '' })).toBe(true);
  expect(await differs({ 'tsconfig.json': paths({}) })).toBe(true);
  link(root, 'link.ts', 'a.ts');
  commit();
  link(root, 'link.ts', 'b.ts');
  expect(await differs({})).toBe(true);
});

test('in any layout of files, the answers are those that oxc-resolver gives on disk', async () => {
  const names = ['a', 'a/index', 'a/b', 'a/b/index', 'index'].flatMap((stem) =>
    ['.ts', '.tsx', '.js'].map((extension) => stem + extension),
  );
  const layouts = fc.sample(fc.subarray(names), { numRuns: 40, seed: 1 });
  const { root } = createRepository(
    Object.fromEntries(
      layouts.flatMap((layout, at) => [
        [`p${at}/tsconfig.json`, paths({ '~/*': ['./a/*', './*'], '~': ['.'] })],
        ...layout.map((name) => [`p${at}/${name}`, '']),
      ]),
    ),
  );
  const resolvers = await createResolvers(await openSnapshot(root), {
    root,
    projects: [],
  } as unknown as Workspace);
  const oxc = new ResolverFactory({ tsconfig: 'auto', extensions: [...tsconfigView.extensions] });
  for (const importer of layouts.map((_, at) => `p${at}/a/main.ts`)) {
    for (const specifier of ['.', '..', '../a', '../a/', './b', './b/index', '~/b', '~/a', '~/index', '~']) {
      const { path } = oxc.resolveFileSync(join(root, importer), specifier);
      const answer = describeResolution(resolvers(tsconfigView)(importer, specifier, 'import'));
      expect([importer, specifier, answer]).toEqual([
        importer,
        specifier,
        path ? relative(root, path) : 'unresolved',
      ]);
    }
  }
});
