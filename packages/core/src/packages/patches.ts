import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Snapshot } from '../model/snapshot';
import { readSettings } from './install-settings';
import { nameIn, type Lock } from './lock';

export function isPatch(path: string): boolean {
  return /\.(patch|diff)$/.test(path);
}

/** The packages that a patch file is applied to by the install in `folder`. None, for a patch that is only data. */
export function patchedBy(patch: string, snapshot: Snapshot, folder: string, lock: Lock): string[] {
  const manifest = parse(snapshot.read(posix.join(folder, 'package.json')) ?? '');
  const settings = readSettings(
    'pnpm-workspace.yaml',
    snapshot.read(posix.join(folder, 'pnpm-workspace.yaml')),
  );
  const declared = [manifest, manifest?.pnpm, settings]
    .flatMap((owner) => Object.entries(owner?.patchedDependencies ?? {}))
    .filter(([, file]) => posix.join(folder, String(file)) === patch)
    .map(([descriptor]) => nameIn(descriptor));
  // Yarn names the file in the package's resolution.
  const fileName = posix.basename(patch);
  const resolved = lock.packages
    .filter(({ source }) => source.includes('@patch:'))
    .filter(({ source }) => source.includes(fileName) || source.includes(encodeURIComponent(fileName)))
    .map(({ name }) => name);
  return [...declared, ...resolved, ...patchPackageTargets(fileName, snapshot.read(patch) ?? '')];
}

/** patch-package declares nothing. Its files are called `name+1.2.3.patch`, and hold paths in `node_modules`. */
function patchPackageTargets(fileName: string, text: string) {
  if (!/\+\d+\.\d+/.test(fileName)) return [];
  const headers = text.matchAll(/^diff --git a\/(?:\S*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)\//gm);
  return [...headers].map(([, name]) => name!);
}
