import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from './commands';
import { workspaceFiles } from './workspace-files';
import { lendPackages } from './scratch';

/** Writes and commits a workspace of about `size` files, ready for Nx and Jest. */
export function generateWorkspace(root: string, size: number, seed: number): void {
  mkdirSync(root, { recursive: true });
  for (const [path, text] of workspaceFiles(size, seed)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { flag: 'wx' });
  }
  git(root, 'init', '--quiet', '--initial-branch=main');
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message', 'Generate');
  lendPackages(root);
}
