import { packageRequest } from '../languages/javascript/resolve/specifier';
import type { Snapshot } from '../model/snapshot';
import { LockedPackages } from '../records/locked';
import type { Both } from './model';

/** Says of a specifier whether the revisions lock its package differently. Only one of the two is installed. */
export async function upgradeFinder(snapshots: Both<Snapshot>): Promise<(specifier: string) => boolean> {
  const [old, next] = [new LockedPackages(snapshots.old), new LockedPackages(snapshots.new)];
  if (old.digest() === next.digest()) return () => false;
  const [before, after] = [await old.printer(), await next.printer()];
  return (specifier) => {
    const name = packageRequest(specifier)?.name;
    return name !== undefined && before(name) !== after(name);
  };
}
