import type { Lock, Package } from '../lock';

/** A package in a tree of `node_modules` folders. */
export interface Placement {
  /** Its own path, as in `libs/a/node_modules/b/node_modules/c`. */
  readonly path: string;
  readonly installed: Package;
  readonly requires: readonly string[];
}

/** Links packages as Node finds them: in the nearest `node_modules` above. */
export function linkByPlacement(placements: readonly Placement[]): Lock {
  const byPath = new Map(placements.map(({ path, installed }) => [`/${path}`, installed]));
  const importers = new Map<string, Map<string, Package>>();
  for (const { path, installed, requires } of placements) {
    for (const name of requires) {
      const found = nearest(byPath, `/${path}`, name);
      if (found) installed.dependencies.set(name, found);
    }
    const [owner, name, nested] = `/${path}`.split('/node_modules/');
    if (name === undefined || nested !== undefined) continue;
    const folder = owner!.slice(1) || '.';
    importers.set(folder, (importers.get(folder) ?? new Map()).set(name, installed));
  }
  return { packages: [...byPath.values()], importers };
}

function nearest(byPath: ReadonlyMap<string, Package>, from: string, name: string) {
  for (let folder = from; ; folder = folder.slice(0, folder.lastIndexOf('/'))) {
    const found = byPath.get(`${folder}/node_modules/${name}`);
    if (found || !folder) return found;
  }
}
