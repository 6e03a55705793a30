import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import which from 'which';
import { cleanEnv, scratchFolder } from '@nx-impact/testing/repository';
import { createShop } from '@nx-impact/testing/shop';

const { root, cli, write } = createShop(
  {},
  { 'web/src/tax.ts': `import { add } from '@shop/math';\nexport const tax = add(1, 2);` },
);
const out = scratchFolder();

function nx(args: string[], env: Record<string, string> = {}) {
  const options = { cwd: root, encoding: 'utf8', env: cleanEnv(env) } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [require.resolve('nx/bin/nx.js'), ...args],
    options,
  );
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

let browser: Browser;
beforeAll(async () => {
  const executablePath = process.env.CHROMIUM_PATH ?? which.sync('chromium');
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});
afterAll(() => browser?.close());

async function open(file: string, hash = '') {
  const page = await browser.newPage({ offline: true });
  page.setDefaultTimeout(120_000);
  await page.goto(pathToFileURL(file).href + hash);
  return page;
}

/** The viewer draws on a canvas, so this asks its Preact tree, whose children are `__k`, what was drawn there. */
const drawnEdges = `(() => {
  const tree = [document.getElementById('app').__k];
  for (const vnode of tree) tree.push(...(vnode?.__k ?? []));
  const orchestrator = tree.map((vnode) => vnode?.props?.value?.orchestrator).find(Boolean);
  const { edges, projects, rendererConfig } = orchestrator?.handleEventResult ?? {};
  const label = (id) => projects.filter((node) => node.id === id).map((node) => node.parentId.split('-').pop() + ': ' + node.name);
  return rendererConfig?.groupByFolder && edges.map((edge) => edge.split('|').map(label).join(' > ')).sort();
})()`;

test("Nx's viewer draws an edge between the symbols of two projects, and says when it is cut", async () => {
  const file = join(out, 'focused view.html');
  const { status, stderr } = cli([
    'graph',
    '--focus',
    'add',
    '--depth',
    '3',
    '--max-nodes',
    '4',
    '--file',
    file,
  ]);
  expect({ status, stderr }).toEqual({
    status: 0,
    stderr: expect.stringContaining('Showing 4 of 5 symbols'),
  });
  const page = await open(file);
  expect(await (await page.waitForFunction(drawnEdges, null, { polling: 200 })).jsonValue()).toEqual([
    'cart: Cart.total > math: add (focus)',
    'web: checkout > cart: Cart.total',
    'web: tax > math: add (focus)',
  ]);
  expect(await page.getByText('Showing 4 of 5 symbols').isVisible()).toBe(true);
});

test("after an index, a project's details list what it uses, and no symbol is a project", async () => {
  cli(['index']);
  nx(['graph', `--file=${join(out, 'projects.html')}`]);
  const page = await open(join(out, 'projects.html'), '#/project-details/cart');
  expect(await page.getByText('Uses from').innerText()).toMatch(/Math:\s+add\./);
  expect(await page.evaluate('projectGraphResponse.projects.length')).toBe(3);
});

test('the variable adds symbols to plain nx graph, and to no other command or hash', () => {
  const env = { NX_IMPACT_GRAPH: 'Cart.total' };
  write({
    'cart/project.json': '{ "name": "cart", "targets": { "say": { "command": "node -v", "cache": true } } }',
  });
  cli(['index']);
  nx(['graph', `--file=${join(out, 'graph.json')}`], env);
  const { graph } = JSON.parse(readFileSync(join(out, 'graph.json'), 'utf8'));
  expect(graph.dependencies['Cart.total (focus)']).toMatchObject([{ target: 'add' }]);
  expect(JSON.parse(nx(['show', 'projects', '--json'], env)).sort()).toEqual(['cart', 'math', 'web']);

  const cache = { NX_CACHE_DIRECTORY: join(root, '.nx/cache') };
  expect(nx(['run', 'cart:say'], { ...cache, ...env })).not.toContain('read the output from the cache');
  write({ '.nx/impact/uses/uses-1.json': null });
  expect(nx(['run', 'cart:say'], cache)).toContain('read the output from the cache');
});
