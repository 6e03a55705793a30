import { createPackage, requireVersion, workspacePackage, type Lock } from '../lock';
import { linkByPlacement } from './hoisted';

interface NpmEntry {
  readonly name?: string;
  readonly version?: string;
  readonly resolved?: string;
  readonly integrity?: string;
  readonly link?: boolean;
  readonly dependencies?: object;
  readonly optionalDependencies?: object;
  readonly peerDependencies?: object;
  readonly peerDependenciesMeta?: object;
}

export function read(text: string): Lock {
  const lock: { lockfileVersion: number; packages: Record<string, NpmEntry> } = JSON.parse(text);
  requireVersion(lock.lockfileVersion, [2, 3]);
  const entries = Object.entries(lock.packages).filter(([path]) => /(^|\/)node_modules\//.test(path));
  return linkByPlacement(
    entries.map(([path, entry]) => {
      const name = entry.name ?? path.split('node_modules/').at(-1)!;
      const installed = entry.link
        ? workspacePackage(name, entry.resolved ?? '')
        : createPackage(name, entry.version ?? '', entry.integrity ?? entry.resolved);
      const { dependencies, optionalDependencies, peerDependencies, peerDependenciesMeta } = entry;
      const requires = {
        ...dependencies,
        ...optionalDependencies,
        ...peerDependencies,
        ...peerDependenciesMeta,
      };
      return { path, installed, requires: Object.keys(requires) };
    }),
  );
}
