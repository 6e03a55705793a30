import type { ResolutionSettings, Resolver } from '../../../model/resolution';
import type { Comparison, Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { type Disk, openDisk } from './disk';
import { createLocator } from './locate';
import { memoiseByValue } from '../../../model/memoise';
import { type ProbeSettings, sourceExtensions } from './probe';
import { createResolver } from './resolve';
import { openRevision } from './revision';

export type Resolvers = (settings: ResolutionSettings) => Resolver;

/** How the compiler sees the workspace. The gate and the queries use it. */
export const tsconfigView: ResolutionSettings = {
  conditions: ['node'],
  importsAreRequires: false,
  extensions: [...sourceExtensions, '.json'],
  mainFields: ['module', 'main'],
  aliases: [],
  modulePaths: [],
  tsconfig: 'nearest',
  tsconfigOrder: 'first',
};

const opened = new WeakMap<Snapshot, { workspace: Workspace; resolvers: Resolvers }>();
const disks = new WeakMap<Snapshot, Disk>();

/**
 * Resolves specifiers as they were in `snapshot`, from its own list of files and its own configs. Only installed
 * packages and ignored files come from the disk. Given the working tree, a commit shares what it can with it.
 */
export async function createResolvers(
  snapshot: Snapshot,
  workspace: Workspace,
  workingTree: Snapshot | undefined = snapshot.commit === undefined ? snapshot : undefined,
): Promise<Resolvers> {
  const known = opened.get(snapshot);
  if (known?.workspace === workspace) return known.resolvers;
  if (workingTree && workingTree !== snapshot && resolvesAlike(snapshot, workingTree)) {
    return createResolvers(workingTree, workspace, workingTree);
  }
  const revision = openRevision(snapshot, workspace, workingTree, diskOf(workingTree ?? snapshot));
  const locators = memoiseByValue((settings: ProbeSettings) => createLocator(revision, settings));
  const resolvers = memoiseByValue((settings: ResolutionSettings) => {
    const { extensions, mainFields } = settings;
    return createResolver(revision, locators({ extensions, mainFields }), settings);
  });
  opened.set(snapshot, { workspace, resolvers });
  return resolvers;
}

export function diskOf(snapshot: Snapshot): Disk {
  if (!disks.has(snapshot)) disks.set(snapshot, openDisk(snapshot.root));
  return disks.get(snapshot)!;
}

/** False when every specifier is sure to have the same answer in both revisions. */
export function mayResolveDifferently({ base, head, changes }: Comparison): boolean {
  return changes.some(({ path }) => matters(path, base, head));
}

function resolvesAlike(one: Snapshot, other: Snapshot): boolean {
  return (
    one.files.size === other.files.size && ![...one.files.keys()].some((path) => matters(path, one, other))
  );
}

function matters(path: string, one: Snapshot, other: Snapshot): boolean {
  const before = one.files.get(path);
  const after = other.files.get(path);
  if (!before || !after) return before !== after;
  if (before.mode !== after.mode) return true;
  // A tsconfig may extend a JSON file of any name.
  return before.blob !== after.blob && (before.mode === 'symlink' || /\.(?:json|gitignore)$/.test(path));
}
