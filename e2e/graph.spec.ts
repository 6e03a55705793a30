// The viewer's own tests are in `viewer.ts`, and run on each supported Nx.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { cleanEnv, scratchFolder } from '@nx-impact/testing/repository';
import { createShop } from '@nx-impact/testing/shop';
import { launch, openViewer } from './viewer-page';

const payers = Array.from({ length: 18 }, (_, i) => `const pay${i} = tax, payAgain${i} = pay${i};`);
const { root, cli, write } = createShop(
  {},
  {
    'web/src/tax.ts': `import { add } from '@shop/math';\nexport const tax = add(1, 2);\n${payers.join('\n')}`,
  },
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
beforeAll(async () => void (browser = await launch()));
afterAll(() => browser?.close());

test('a cut view of 30 symbols is readable whole, and its advice works', async () => {
  const file = join(out, 'focused view.html');
  const { stderr } = cli(['graph', '--focus', 'tax', '--depth', '2', '--file', file]);
  expect(stderr).toContain('Showing 30 of 38 symbols. Use --max-nodes 38 for all of them, or --depth 1');
  const { shows } = await openViewer(browser, file);
  await shows({ nodes: Array(30).fill(expect.any(String)), orange: ['tax (focus)'] });
  for (const advice of ['--depth 2 --max-nodes 38', '--depth 1']) {
    expect(cli(['graph', '--focus', 'tax', '--json', ...advice.split(' ')])).toMatchObject({
      status: 0,
      stderr: '',
    });
  }
});

test("after an index, a project's details list what it uses, and no symbol is a project", async () => {
  cli(['index']);
  nx(['graph', `--file=${join(out, 'projects.html')}`]);
  const { page } = await openViewer(browser, join(out, 'projects.html'), '#/project-details/cart');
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
  expect(graph.nodes.add.data.tags).toEqual(['math/src/math.ts:1']);
  expect(JSON.parse(nx(['show', 'projects', '--json'], env)).sort()).toEqual(['cart', 'math', 'web']);

  const cache = { NX_CACHE_DIRECTORY: join(root, '.nx/cache') };
  expect(nx(['run', 'cart:say'], { ...cache, ...env })).not.toContain('read the output from the cache');
  write({ '.nx/impact/uses/uses-1.json': null });
  expect(nx(['run', 'cart:say'], cache)).toContain('read the output from the cache');
});
