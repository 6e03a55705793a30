import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@nx-impact/core/model';

/** The real path of the nearest folder, at or above `cwd`, that holds an `nx.json`. */
export function findWorkspaceRoot(cwd: string): string {
  for (let folder = realpathSync(cwd); ; folder = dirname(folder)) {
    if (existsSync(join(folder, 'nx.json'))) return folder;
    if (dirname(folder) === folder) {
      throw new UserError(`There is no nx.json in ${cwd} or above it: run this inside an Nx workspace.`);
    }
  }
}
