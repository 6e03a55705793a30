import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { bundlePath, UserError } from '@nx-impact/core/model';
import { type PageView, VIEWS_ID } from './page-data';

const TIMEOUT_MS = 300_000;

/**
 * Has the workspace's Nx write its viewer to `file`, with its assets in `static` beside it, and adds the views.
 * Nx runs in an empty scratch workspace, so the real one's daemon and caches have no part in it.
 */
export function writePage(root: string, views: readonly PageView[], file: string): void {
  const scratch = mkdtempSync(join(tmpdir(), 'nx-impact-graph-'));
  try {
    const nx = installedNx(root);
    layOut(scratch, nx.folder);
    const inherited = Object.entries(process.env).filter(([name]) => !/^(NX|GIT)_/.test(name));
    const { status, stdout, stderr } = spawnSync(process.execPath, [nx.bin, 'graph', `--file=${file}`], {
      cwd: scratch,
      env: { ...Object.fromEntries(inherited), NX_DAEMON: 'false', NX_ISOLATE_PLUGINS: 'false' },
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
    });
    if (status !== 0) throw new UserError(`Nx could not write ${file}:\n${stdout}${stderr}`.trim());
    writeFileSync(file, withViews(readFileSync(file, 'utf8'), views));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The end of the head is after Nx has set its own empty graph, and before its viewer reads that. */
function withViews(html: string, views: readonly PageView[]): string {
  const json = JSON.stringify(views).replaceAll('<', '\\u003c');
  const data = `<script type="application/json" id="${VIEWS_ID}">${json}</script>`;
  const script = `<script>(() => {\n${readFileSync(bundlePath('graph-view'), 'utf8')}\n})();</script>`;
  return html.replace('</head>', () => `${data}${script}</head>`);
}

function layOut(scratch: string, nxFolder: string): void {
  mkdirSync(join(scratch, 'node_modules'));
  symlinkSync(nxFolder, join(scratch, 'node_modules', 'nx'), 'junction');
  writeFileSync(join(scratch, 'nx.json'), JSON.stringify({ analytics: false, neverConnectToCloud: true }));
  writeFileSync(join(scratch, 'package.json'), '{}');
}

function installedNx(root: string): { folder: string; bin: string } {
  const manifest = require.resolve('nx/package.json', { paths: [root, __dirname] });
  const folder = dirname(manifest);
  return { folder, bin: join(folder, JSON.parse(readFileSync(manifest, 'utf8')).bin.nx) };
}
