import { resolve } from 'node:path';
import type { Claim } from '../narrowing/claim';

/** The offered files that the plan skips: by absolute path, the path from the workspace root. */
export function skippedAmong({ mode, task, root }: Claim, offered: ReadonlySet<string>): Map<string, string> {
  const listed = mode === 'narrow' ? task.skipped : [];
  const pairs = listed.map((file) => [resolve(root, file), file] as const);
  return new Map(pairs.filter(([path]) => offered.has(path)));
}
