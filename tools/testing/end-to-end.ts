// Workspaces whose end-to-end tests run under real Nx. What a change selects is asked in this process, which is quicker.
import { cpSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import which from 'which';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { analyse } from '@nx-impact/plugin/analysis/analyse';
import { loadWorkspace } from '@nx-impact/plugin/workspace/load';
import { createNxWorkspace, wiredNxJson } from './nx-commands';
import { type Files, projectRoot } from './repository';

// Records belong to the build that wrote them, which the source in this process has to pass for.
jest.mock('@nx-impact/core/model/build-digest', () => {
  const bundle = require('node:fs').readFileSync(`${__dirname}/../../dist/api.js`, 'utf8');
  return { BUILD_DIGEST: /BUILD_DIGEST = "(.*)"/.exec(bundle)[1] };
});

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(servers.map((server) => new Promise((done) => server.listen(0, '127.0.0.1', done))));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => new Promise((done) => server.close(done))));
  return ports;
}

/** A wired Playwright config. `more` is source text. */
export function playwrightConfig(port: number, more: string): string {
  const executablePath = process.env.CHROMIUM_PATH ?? which.sync('chromium');
  const launchOptions = { executablePath, args: ['--disable-gpu', '--disable-quic', '--site-per-process'] };
  const use = JSON.stringify({ baseURL: `http://127.0.0.1:${port}`, launchOptions });
  return `import { withNxImpact } from 'nx-impact/playwright';
    export default withNxImpact({ outputDir: '../.nx/results', reporter: 'list', timeout: 120_000,
      expect: { timeout: 60_000 }, use: ${use}, ${more} });`;
}

/** A spec that opens a path, and expects a text in the page's `output`. */
export function visits(path: string, text: string, steps = '', from = '@playwright/test'): string {
  return `import { expect, test } from '${from}';
    test('holds', async ({ page }) => {
      await page.goto('${path}');
      ${steps}
      await expect(page.locator('output')).toHaveText('${text}');
    });`;
}

export function createEndToEndWorkspace(files: Files) {
  const workspace = createNxWorkspace({
    '.gitignore': 'node_modules\n.nx\ndist\n*.log\n',
    'nx.json': wiredNxJson({}, { defaultBase: 'main' }),
    ...files,
  });
  const { root, git } = workspace;
  // Playwright would compile a linked package as if it were the workspace's own code.
  const installed = join(root, 'node_modules/nx-impact');
  rmSync(installed);
  for (const name of ['package.json', 'dist', 'schemas', 'executors.json', 'generators.json'])
    cpSync(join(projectRoot, name), join(installed, name), { recursive: true });
  git('checkout', '--quiet', '-b', 'change');

  let projects;
  /** The decisions after a change, which is then taken back. */
  async function judge(change: Files) {
    projects ??= await loadWorkspace(await openSnapshot(root));
    workspace.write(change);
    try {
      // Nx's answer is cached in the same way between commands.
      const cached = { ...projects, editedSinceComputed: Object.keys(change) };
      return await analyse({ cwd: root, range: { base: 'main' }, workspace: cached });
    } finally {
      git('checkout', '--quiet', '.');
      git('clean', '--quiet', '-fd');
    }
  }

  /** Each test by its file's name up to the first dot. One that only shows that the app builds is `witness`. */
  async function selects(change: Files): Promise<string[]> {
    const { tests } = (await judge(change)).selection;
    return tests
      .map(({ file, reason }) => (reason.kind === 'witness' ? 'witness' : basename(file).split('.')[0]))
      .sort();
  }

  /** Runs an Nx command, which has to pass. */
  function pass(line: string, env: Record<string, string> = {}) {
    const { status, output, ran } = workspace.nx(line, env);
    if (status !== 0) throw new Error(output);
    return { output, ran };
  }
  return { ...workspace, judge, selects, pass };
}
