import { languageOf, languages } from '../languages/registry';
import type { SymbolGraph } from '../model/graph';
import type { Snapshot } from '../model/snapshot';
import type { Workspace } from '../model/workspace';

/** The graph of every language that has files in the snapshot, joined in the registry's order. */
export async function buildGraph(snapshot: Snapshot, workspace: Workspace): Promise<SymbolGraph> {
  const present = new Set([...snapshot.files.keys()].map(languageOf));
  const parts: SymbolGraph[] = [];
  // In turn, because each language already parses on every core.
  for (const language of languages) {
    if (present.has(language)) parts.push(await language.link(snapshot, workspace));
  }
  const nodes = new Map(parts[0]?.nodes);
  for (const part of parts.slice(1)) part.nodes.forEach((node, id) => nodes.set(id, node));
  return {
    nodes,
    edges: parts.flatMap((part) => part.edges),
    unresolved: parts.flatMap((part) => part.unresolved),
    unparsed: parts.flatMap((part) => part.unparsed),
  };
}
