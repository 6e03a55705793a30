import { spawnSync } from 'node:child_process';
import type { Tree } from '@nx/devkit';
import { bundlePath, type Project, UserError } from '@nx-impact/core/model';
import type { ConfigEdits } from '@nx-impact/runners/wiring';
import type { Footprint } from './footprint';

export type ConfigRequest =
  | { readonly kind: 'wire'; readonly projects: readonly Project[] }
  | { readonly kind: 'unwire'; readonly emptyBefore?: Footprint['emptyBefore'] };

/** Has a child process work out the edits to the runners' configs, and applies them to the tree. */
export function editRunnerConfigs(tree: Tree, request: ConfigRequest): ConfigEdits {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bundlePath('config-worker')], {
    cwd: tree.root,
    input: JSON.stringify(request),
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const crash = 'The parser crashed on a runner config: make the edits by hand, as docs/nx.md shows.';
  if (status !== 0) throw new UserError(stderr.trim() || crash);
  const result = JSON.parse(stdout) as ConfigEdits;
  for (const [path, text] of Object.entries(result.edits)) {
    if (text === null) tree.delete(path);
    else tree.write(path, text);
  }
  return result;
}
