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
import { bundlePath, UserError } from '@nx-impact/core/model';
import { withOpening } from './opening';
import type { SymbolProjects } from './symbol-projects';

const TIMEOUT_MS = 300_000;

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
    layOut(scratch, nx.folder, symbols);
    const inherited = Object.entries(process.env).filter(([name]) => !/^(NX|GIT)_/.test(name));
    const { status, stdout, stderr } = spawnSync(process.execPath, [nx.bin, 'graph', `--file=${file}`], {
      cwd: scratch,
      env: { ...Object.fromEntries(inherited), NX_DAEMON: 'false', NX_ISOLATE_PLUGINS: 'false' },
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
    });
    if (status !== 0) throw new UserError(`Nx could not write ${file}:\n${stdout}${stderr}`.trim());
    writeFileSync(file, withOpening(readFileSync(file, 'utf8'), Object.keys(symbols.nodes), note));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function layOut(scratch: string, nxFolder: string, symbols: SymbolProjects): void {
  mkdirSync(join(scratch, 'node_modules'));
  symlinkSync(nxFolder, join(scratch, 'node_modules', 'nx'), 'junction');
  copyFileSync(bundlePath('graph-view'), join(scratch, 'node_modules', 'symbols.js'));
  const nxJson = { plugins: ['symbols.js'], analytics: false, neverConnectToCloud: true };
  for (const [name, json] of Object.entries({ nx: nxJson, package: {}, symbols })) {
    writeFileSync(join(scratch, `${name}.json`), JSON.stringify(json));
  }
  for (const { data } of Object.values(symbols.nodes)) {
    mkdirSync(join(scratch, data.root), { recursive: true });
    writeFileSync(join(scratch, data.root, 'source'), '');
  }
}

function installedNx(root: string): { folder: string; bin: string } {
  const manifest = require.resolve('nx/package.json', { paths: [root, __dirname] });
  const folder = dirname(manifest);
  return { folder, bin: join(folder, JSON.parse(readFileSync(manifest, 'utf8')).bin.nx) };
}
