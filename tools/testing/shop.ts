import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildGraph } from '@nx-impact/core/graph/build';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { createRepository, projectRoot, type Files } from './repository';
import { sketchProject, sketchWorkspace } from './sketch';

const names = ['cart', 'math', 'web'];

/** Three projects to ask questions about: web uses cart, which uses math. */
export const shop: Files = {
  'nx.json': '{}',
  'package.json': '{ "name": "shop" }',
  'tsconfig.base.json': JSON.stringify({ compilerOptions: { paths: { '@shop/*': ['./*/src/index.ts'] } } }),
  'tsconfig.json': '{ "extends": "./tsconfig.base.json" }',
  ...Object.fromEntries(names.map((name) => [`${name}/project.json`, JSON.stringify({ name })])),
  'math/src/index.ts': `export * from './math';\n`,
  'math/src/math.ts': `export function add(a: number, b: number) {
  return a + b;
}
export function round(n: number) {
  return Math.round(n);
}
`,
  'math/src/round.spec.ts': `import { round } from './math';\ntest('rounds', () => expect(round(1.2)).toBe(1));\n`,
  'cart/src/index.ts': `export * from './cart';\n`,
  'cart/src/cart.ts': `import { add } from '@shop/math';
export class Cart {
  total(prices: number[]) {
    return add(prices[0], prices[1]);
  }
  clear() {}
}
`,
  'web/src/checkout.ts': `import { Cart } from '@shop/cart';
export function checkout() {
  const cart = new Cart();
  return cart.total([1, 2]);
}
`,
  'web/src/checkout.spec.ts': `import { checkout } from './checkout';\ntest('sums', () => expect(checkout()).toBe(3));\n`,
};

/** The shop with more files, and its graph. Nx is not asked. */
export async function indexShop(files: Files = {}) {
  const { root } = createRepository({ ...shop, ...files });
  const snapshot = await openSnapshot(root);
  const projects = names.map((name) => sketchProject(name));
  const workspace = sketchWorkspace(root, projects);
  return { snapshot, workspace, projects, graph: await buildGraph(snapshot, workspace) };
}

/** The shop with Nx and the built plugin installed. */
export function createShop(options: object = {}, files: Files = {}) {
  const nxJson = JSON.stringify({ analytics: false, plugins: [{ plugin: 'nx-impact', options }] });
  const repository = createRepository({ ...shop, 'nx.json': nxJson, ...files }, { borrowModules: false });
  const modules = join(repository.root, 'node_modules');
  mkdirSync(modules);
  symlinkSync(projectRoot, join(modules, 'nx-impact'), 'junction');
  for (const name of ['nx', '@nx', '@swc', 'jest']) {
    symlinkSync(join(projectRoot, 'node_modules', name), join(modules, name), 'junction');
  }
  return repository;
}
