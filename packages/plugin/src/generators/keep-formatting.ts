import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Tree } from '@nx/devkit';
import type * as Prettier from 'prettier';

/**
 * Runs the workspace's Prettier on each changed file that satisfied it before, so that a format check still passes.
 * Nx's `formatFiles` would also rewrite the files that did not.
 */
export async function keepFormatting(tree: Tree): Promise<void> {
  for (const { path, content } of tree.listChanges()) {
    const filepath = join(tree.root, path);
    try {
      const prettier: typeof Prettier = createRequire(join(tree.root, 'nx.json'))('prettier');
      const config = await prettier.resolveConfig(filepath, { editorconfig: true });
      if (!content || !config) continue;
      const options = { ...config, filepath };
      if (!existsSync(filepath) || (await prettier.check(readFileSync(filepath, 'utf8'), options)))
        tree.write(path, await prettier.format(content.toString(), options));
    } catch {
      // The edit is valid without a working Prettier.
    }
  }
}
