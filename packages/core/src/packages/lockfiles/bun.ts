import { parse, type ParseError } from 'jsonc-parser';
import { createPackage, nameIn, requireVersion, type Lock } from '../lock';
import { linkByPlacement } from './hoisted';

interface BunLock {
  readonly lockfileVersion: number;
  readonly workspaces: Record<string, { name?: string }>;
  readonly patchedDependencies?: Record<string, string>;
  /** By chain of names, as in `@scope/parent/child`. What follows `name@version` depends on its protocol. */
  readonly packages: Record<string, [resolution: string, ...details: (string | Requirements)[]]>;
}

interface Requirements {
  readonly dependencies?: object;
  readonly optionalDependencies?: object;
  readonly peerDependencies?: object;
}

export function read(text: string): Lock {
  const errors: ParseError[] = [];
  const lock: BunLock = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error('it is not valid JSON');
  requireVersion(lock.lockfileVersion, [0, 1, 2]);
  const folders = new Map(Object.entries(lock.workspaces).map(([folder, { name }]) => [name, folder]));

  return linkByPlacement(
    Object.entries(lock.packages).map(([key, [resolution, ...details]]) => {
      const [first, ...nested] = key.match(/(@[^/]+\/)?[^/]+/g)!;
      const owner = (nested.length > 0 && folders.get(first)) || `node_modules/${first}`;
      const name = nameIn(resolution);
      const version = resolution.slice(name.length + 1);
      const requirements = version.startsWith('workspace:')
        ? {}
        : details.find((part) => typeof part === 'object');
      const { dependencies, optionalDependencies, peerDependencies } = requirements ?? {};
      const checksum = details.findLast((part) => typeof part === 'string');
      const source = [checksum, lock.patchedDependencies?.[resolution]].join(' ');
      return {
        path: [owner, ...nested].join('/node_modules/'),
        // An isolated install takes peers from the importer, and a hoisted one from the tree.
        installed: createPackage(name, version, source, Object.keys(peerDependencies ?? {})),
        requires: Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }),
      };
    }),
  );
}
