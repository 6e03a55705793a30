import { createRepository } from '@nx-impact/testing/repository';
import { openSnapshot } from '../../snapshot/open';
import { entryPoints } from './entry-points';

test('the entry points of a project are what its package and the path aliases declare', async () => {
  const paths = {
    '@ws/math': ['math/src/index.ts'],
    '@ws/math/testing': ['./math/testing/index.ts'],
    '@ws/math/*': ['math/src/*'],
    '@ws/loose/*': ['loose/src/*'],
    '@feature/*': ['features/*/src/index.ts'],
  };
  const exports = { '.': './index.js', './icons/*': './icons/*.js', './internal': null };
  const { root } = createRepository({
    'tsconfig.base.json': `\uFEFF// Aliases\r\n${JSON.stringify({ compilerOptions: { baseUrl: 'libs', paths } })}`,
    'libs/ui/package.json': JSON.stringify({ name: 'ui', exports }),
    'libs/old/package.json': JSON.stringify({ name: 'old', main: 'index.js' }),
    'libs/app/package.json': JSON.stringify({ name: 'app' }),
  });
  const projects = ['math', 'loose', 'features/cart', 'ui', 'old', 'app'].map((name) => ({
    name,
    root: `libs/${name}`,
    tags: [],
    dependencies: [],
    implicitDependencies: [],
    targets: {},
  }));
  expect(Object.fromEntries(entryPoints(await openSnapshot(root), { projects }))).toEqual({
    math: ['@ws/math', '@ws/math/testing'],
    loose: ['@ws/loose/*'],
    'features/cart': ['@feature/cart'],
    ui: ['ui', 'ui/icons/*'],
    old: ['old'],
    app: [],
  });
});
