import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ProjectGraph } from '@nx/devkit';
import { attempt } from '@nx-impact/core/model';

/** Whether a task's `.env` files may set NODE_OPTIONS. Nx takes a variable from them only if it is not set. */
export function setsNodeOptions(root: string, { nodes }: ProjectGraph): boolean {
  const folders = ['.', ...Object.values(nodes).map(({ data }) => data.root)];
  return folders.some((folder) => {
    const names = attempt(() => readdirSync(join(root, folder))) ?? [];
    return names
      .filter((name) => /^\.env|^\..*\.env$/.test(name))
      .some((name) => attempt(() => readFileSync(join(root, folder, name), 'utf8').includes('NODE_OPTIONS')));
  });
}
