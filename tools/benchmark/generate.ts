import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { BUILD_DIGEST } from '@nx-impact/core/model';
import { git, outputOf } from './commands';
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

/** Runs `seed-records.ts` as one more bundle of the installed build, since only those share its records. */
export async function seedRecords(root: string): Promise<void> {
  const product = dirname(require.resolve('nx-impact/package.json'));
  const dist = join(root, 'node_modules/nx-impact/dist');
  const digest = readFileSync(join(dist, 'cli.js'), 'utf8').trimEnd().split(' ').at(-1) ?? '';
  const { outputFiles } = buildSync({
    entryPoints: [join(product, 'tools/benchmark/seed-records.ts')],
    bundle: true,
    platform: 'node',
    packages: 'external',
    write: false,
  });
  const script = join(dist, 'seed-records.js');
  writeFileSync(script, (outputFiles[0]?.text ?? '').replaceAll(BUILD_DIGEST, digest));
  await outputOf(root, [process.execPath, '--max-old-space-size=8192', script]);
}
