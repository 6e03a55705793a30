import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { documentCache } from '../../../cache/documents';
import { pack, type PackedGraph, unpack } from '../../../graph/packed';
import type { SymbolGraph } from '../../../model/graph';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { parserVersion } from '../../parser-version';

/** Enough for the two revisions of a gate, and the working tree before and after an edit. */
const ENTRIES = 4;

/** Reading a linked graph back takes a fraction of the time that linking it does. */
export async function cachedLink(snapshot: Snapshot, workspace: Workspace): Promise<SymbolGraph> {
  const cache = documentCache<PackedGraph>(snapshot.root, 'javascript-graph', ENTRIES);
  const key = keyOf(snapshot, workspace);
  const packed = cache.read(key);
  if (packed && (await stillUnparsed(snapshot, packed))) return unpack(packed);
  const graph = await (await import('./link')).link(snapshot, workspace);
  if (!snapshot.outdated?.size) cache.write(key, pack(graph));
  return graph;
}

function keyOf({ root, files }: Snapshot, { projects }: Workspace): string {
  // An installation can turn a name from the workspace's into a package's.
  const installed = statSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.mtimeMs;
  const parts = [parserVersion(), `${installed}`, JSON.stringify(projects)];
  files.forEach(({ blob, mode }, path) => parts.push(path, blob, mode));
  return createHash('sha1').update(parts.join('\0')).digest('hex');
}

/** A file that crashed the parser once may not do so again. */
async function stillUnparsed(snapshot: Snapshot, { unparsed }: PackedGraph): Promise<boolean> {
  if (unparsed.length === 0) return true;
  const paths = unparsed.map(({ file }) => file);
  const factsOf = await (await import('../../../facts/load')).loadFacts<object>(snapshot, paths);
  return paths.every((path) => 'unparsed' in (factsOf(path) ?? {}));
}
