import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { UserError } from '@nx-impact/core/model/error';
import { bundlePath } from '@nx-impact/core/model/installation';
import type { SymbolProjects } from './symbol-projects';

const TIMEOUT_MS = 300_000;

/** Every symbol on show, in a box for its project, with what is used to the right of its user. */
const opening = { config: { mode: 'individual', groupByFolder: true, rankDir: 'LR', showMode: 'all' } };

/**
 * Has the workspace's Nx write its viewer to `file`, with its assets in `static` beside it.
 * Nx runs in a scratch workspace that holds only the symbols, so the real one's daemon and caches never see them.
 */
export function writePage(
  root: string,
  symbols: SymbolProjects,
  file: string,
  note: string | undefined,
): void {
  const scratch = mkdtempSync(join(tmpdir(), 'nx-impact-graph-'));
  try {
    const nx = installedNx(root);
    mkdirSync(join(scratch, 'node_modules'));
    symlinkSync(nx.folder, join(scratch, 'node_modules', 'nx'), 'junction');
    copyFileSync(bundlePath('graph-view'), join(scratch, 'symbols.js'));
    const nxJson = { plugins: ['./symbols.js'], analytics: false, neverConnectToCloud: true };
    for (const [name, json] of Object.entries({ nx: nxJson, package: {}, symbols })) {
      writeFileSync(join(scratch, `${name}.json`), JSON.stringify(json));
    }
    const inherited = Object.entries(process.env).filter(([name]) => !/^(NX|GIT)_/.test(name));
    const { status, stdout, stderr } = spawnSync(process.execPath, [nx.bin, 'graph', `--file=${file}`], {
      cwd: scratch,
      env: { ...Object.fromEntries(inherited), NX_DAEMON: 'false', NX_ISOLATE_PLUGINS: 'false' },
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
    });
    if (status !== 0) throw new UserError(`Nx could not write ${file}:\n${stdout}${stderr}`.trim());
    writeFileSync(file, withOpening(readFileSync(file, 'utf8'), note));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function installedNx(root: string): { folder: string; bin: string } {
  const manifest = require.resolve('nx/package.json', { paths: [root, __dirname] });
  const folder = dirname(manifest);
  return { folder, bin: join(folder, JSON.parse(readFileSync(manifest, 'utf8')).bin.nx) };
}

/** A static page keeps its state after the `#`, in the form in which `nx graph` passes it to a served one. */
function withOpening(html: string, note: string | undefined): string {
  const state = `#/projects?rawGraph=${encodeURIComponent(JSON.stringify(opening))}`;
  const script = `<script>if (!location.hash) history.replaceState(null, '', '${state}');</script>`;
  const style =
    'position:fixed;top:8px;left:50%;translate:-50%;z-index:99;padding:4px 12px;border-radius:6px';
  const banner = note
    ? `<p role="status" style="${style};background:#fef3c7;color:#78350f">${note.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`)}</p>`
    : '';
  return html.replace('</head>', () => `${script}</head>`).replace('</body>', () => `${banner}</body>`);
}
