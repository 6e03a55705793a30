import { indexShop } from '@nx-impact/testing/shop';
import { tokensIn } from '../query/context/budget';
import { blueprintOf } from './blueprint';

const indexed = indexShop({
  'web/src/order.service.ts': `import { add } from '@shop/math';
import type { Cart } from '@shop/cart';
export function order(cart: Cart, anything) {
  const sum = add(1, 2);
  anything.total();
  return sum;
}`,
  'web/src/api.ts': `import { order } from './order.service';\napp.get('/orders', () => order());`,
  'web/src/broken.ts': 'function (',
});
const render = (blueprint: object) => JSON.stringify(blueprint);
const blueprint = async (project?: string, maxTokens = 10_000) =>
  blueprintOf({ ...(await indexed), project, maxTokens, render });

test('what other projects use through a barrel ranks first, and tests and barrels are no modules', async () => {
  const files = (await blueprint()).modules.map(({ file }) => file);
  expect(files[0]).toBe('math/src/math.ts');
  expect(files.filter((file) => /spec|index/.test(file))).toEqual([]);
});

test('each fact has its line, and what rests on a name is uncertain', async () => {
  const { modules, captured } = await blueprint('web');
  const sure = (text: string, line?: number) => ({ text, line, uncertain: false });
  expect(modules.find(({ file }) => file.includes('order'))).toMatchObject({
    evidence: [sure('used by 1 file'), sure('uses 2 files'), { text: 'service', uncertain: true }],
    skeleton: [sure('function order(cart: Cart, anything)', 3)],
    dependencies: [sure('cart/src/cart.ts', 3), sure('math/src/math.ts', 4)],
    calls: [sure('order → add', 4), { text: 'order → Cart.total', line: 5, uncertain: true }],
    types: [sure('order → Cart', 3)],
    flows: [sure('order:sum<-add', 4)],
  });
  expect(modules.find(({ file }) => file.includes('api')).evidence).toContainEqual(sure('route', 2));
  expect(modules.filter(({ project }) => project !== 'web')).toEqual([]);
  expect(captured).toMatchObject({ files: 5, unparsedFiles: 1, guessed: 1 });
});

test('no budget is exceeded, and one that is too small is refused', async () => {
  const counts = [];
  for (const budget of [80, 250, 600, 10_000]) {
    const fitted = await blueprint(undefined, budget);
    expect(tokensIn(render(fitted))).toBeLessThanOrEqual(budget);
    counts.push(fitted.modules.length);
  }
  expect(new Set(counts).size).toBe(4);
  await expect(blueprint(undefined, 10)).rejects.toThrow(/allow \d+ or more/);
});
