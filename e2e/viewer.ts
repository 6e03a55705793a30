import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { scratchFolder } from '@nx-impact/testing/repository';
import { createShop } from '@nx-impact/testing/shop';
import { chromiumPath, launch, openViewer } from './viewer-page';

const payers = Array.from({ length: 35 }, (_, i) => `export const pay${i} = () => tax(${i});`);
const targets = { test: { command: 'jest', options: { cwd: 'math' } } };
const { root, cli, write } = createShop(
  {},
  {
    'math/project.json': JSON.stringify({ name: 'math', targets }),
    'math/jest.config.js': 'module.exports = {};',
    'math/src/rates.txt': '1',
    'math/src/rates.spec.ts': `import { readFileSync } from 'node:fs';\n\nreadFileSync(__dirname + '/rates.txt');`,
    'math/src/toCents.ts': `import { round } from './math';\nexport function toCents(n) {\n  return round(n * 100);\n}`,
    'math/src/euro/format.spec.ts': `import { toCents } from '../toCents';\ntest('a', () => toCents(1));`,
    'math/src/yen/format.spec.ts': `import { toCents } from '../toCents';\ntest('a', () => toCents(1));`,
    'web/src/tax.ts': `import { add } from '@shop/math';\nexport const tax = (n) => add(n, 2);\n${payers.join('\n')}`,
    'web/src/<i>$&.ts': `import type { add } from '@shop/math';\n\nexport type Sum = typeof add;`,
  },
);
write({ 'math/src/math.ts': ['Math.round', 'Math.floor'], 'math/src/rates.txt': '2' });

/** The tests of the viewer, with the Nx that is installed in a folder. Installing one is what takes the time. */
export function describeViewer(installedIn: () => string) {
  (chromiumPath ? describe : describe.skip)("Nx's viewer", () => {
    const out = scratchFolder();
    let browser: Browser;
    let viewer: Awaited<ReturnType<typeof openViewer>>;
    beforeAll(async () => {
      rmSync(join(root, 'node_modules/nx'));
      symlinkSync(join(installedIn(), 'node_modules/nx'), join(root, 'node_modules/nx'), 'junction');
      browser = await launch();
    });
    afterAll(() => browser?.close());

    async function open(...flags: string[]) {
      const file = join(out, 'a view.html');
      expect(cli(['graph', ...flags, '--file', file])).toMatchObject({ status: 0 });
      await viewer?.page.close();
      viewer = await openViewer(browser, file);
    }

    describe('on a symbol', () => {
      const opening = {
        nodes: ['cart: Cart.total', 'math: add (focus)', 'web: Sum', 'web: tax'],
        orange: ['add (focus)'],
      };
      beforeAll(() => open('--focus', 'add'));

      test('an edge gives its kind, file and line, and kinds look different', async () => {
        const { colours } = await viewer.shows(opening);
        expect(colours['Sum > add (focus)']).not.toBe(colours['tax > add (focus)']);
        const call = await viewer.click('Cart.total', 'add (focus)');
        expect(await call.innerText()).toMatch(/^calls\b[^]*cart\/src\/cart\.ts:4 calls/i);
        const type = await viewer.click('Sum', 'add (focus)');
        expect(await type.innerText()).toContain('web/src/<i>$&.ts:3 type-reference');
      });

      test('a node at the rim names the users that are not drawn', async () => {
        const panel = await viewer.click('tax');
        await panel.getByText('Users outside this view (35)').click();
        const text = await panel.innerText();
        expect(text).toContain('pay0, at web/src/tax.ts:3');
        expect(text).not.toContain('No direct dependents');
      });

      test('a node and its details give its path and line, and Back returns to the view', async () => {
        const panel = await viewer.click('Cart.total');
        expect(await panel.innerText()).toContain('cart/src/cart.ts:3');
        await panel.getByTitle('Go to Project Details').first().click();
        expect(await viewer.page.locator('header', { hasText: 'Root' }).innerText()).toContain(
          'cart/src/cart.ts:3',
        );
        await viewer.page.goBack();
        await viewer.shows(opening);
      });

      const focused = { nodes: ['cart: Cart.total', 'math: add (focus)'], orange: ['add (focus)'] };
      test('a reload after Focus returns to the same place', async () => {
        const before = viewer.page.url();
        await (await viewer.click('Cart.total')).getByTitle('Focus on this node').click();
        await viewer.page.waitForURL((url) => url.href !== before);
        await viewer.page.reload();
        await viewer.shows(focused);
      });

      test('Tasks and then Projects return to the view as it was', async () => {
        await viewer.page.getByRole('tab', { name: 'Tasks' }).click();
        await viewer.page.getByText('No tasks found').waitFor();
        await viewer.page.getByRole('tab', { name: 'Projects' }).click();
        await viewer.shows(focused);
      });
    });

    describe('on a change', () => {
      const names = ['format.spec.ts (euro)', 'format.spec.ts (yen)', 'rates.spec.ts', 'rates.txt (changed)'];
      const nodes = [...names, 'round (changed)', 'round.spec.ts', 'toCents'].map((name) => `math: ${name}`);
      beforeAll(() => open('--affected'));

      test("two files of one name are told apart, and a node has its declaration's line", async () => {
        await viewer.shows({ nodes });
        expect(await (await viewer.click('toCents')).innerText()).toContain('math/src/toCents.ts:2');
      });

      test('reading a file is a kind of edge', async () => {
        const panel = await viewer.click('rates.spec.ts', 'rates.txt (changed)');
        expect(await panel.innerText()).toMatch(/^reads\b[^]*math\/src\/rates\.spec\.ts:3/i);
      });

      test('the filter "Affected" keeps the change', async () => {
        const before = viewer.page.url();
        await viewer.page.getByTitle('Choose which projects to display').click();
        await viewer.page.getByRole('button', { name: 'Affected', exact: true }).click();
        await viewer.page.waitForURL((url) => url.href !== before);
        await viewer.shows({ nodes, orange: expect.arrayContaining(['round (changed)']) });
      });
    });

    describe('on the workspace', () => {
      const overview = {
        nodes: ['cart', 'math', 'web'],
        labels: { 'cart > math': 'add', 'web > cart': 'Cart +1', 'web > math': 'add' },
      };
      beforeAll(() => open('--max-nodes', '2'));

      test('it opens on every pair of projects, and an arrow leads to its symbols', async () => {
        await viewer.shows(overview);
        const panel = await viewer.click('web', 'cart');
        expect(await panel.innerText()).toContain('Cart.total × 1, such as web/src/checkout.ts:4');
        await panel.getByRole('link', { name: 'Show its symbols' }).click();
        await viewer.shows({ nodes: ['cart: Cart', 'web: checkout'] });
      });

      test('the banner gives advice that works, covers no control, and closes', async () => {
        const banner = viewer.page.getByRole('status').filter({ hasText: 'Showing' });
        expect(await banner.innerText()).toMatch(
          /Showing 2 of 3 symbols\. Use --max-nodes 3 for all of them\.\n/,
        );
        const covered = await banner.evaluate((own) => {
          const { left, right, top, bottom } = own.getBoundingClientRect();
          const controls = [...document.querySelectorAll('button, input')].filter(
            (each) => !own.contains(each),
          );
          const boxes = controls.map((control) => control.getBoundingClientRect());
          return boxes.filter(
            (box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top,
          );
        });
        expect(covered).toEqual([]);
        await banner.getByRole('button', { name: 'Close' }).click();
        expect(await banner.isVisible()).toBe(false);
      });

      test('one step Back returns to the projects', async () => {
        await viewer.page.goBack();
        await viewer.shows(overview);
      });
    });
  });
}
