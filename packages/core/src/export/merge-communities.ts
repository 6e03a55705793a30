import { hasOwnCommunities, withCommunities } from './communities';
import type { ExportedNode, GraphDocument } from './document';
import { mapVersions, type Versions } from './three-way';

/** Whose communities a graph has. */
type Origin = 'none' | 'own' | 'foreign';

const hasCommunity = ({ community }: ExportedNode) => community !== undefined;

/** The communities of a three-way merge. Where one side has turned them on or off, that side decides. */
export function mergeCommunities(merged: GraphDocument, versions: Versions<GraphDocument>): GraphDocument {
  const [, ours, theirs] = versions;
  const [before, our, their] = mapVersions(versions, originOf);
  const changes = [our, their].filter((origin) => origin !== before);
  const origin = (['foreign', 'own', 'none'] as const).find((each) => changes.includes(each)) ?? before;
  switch (origin) {
    case 'none':
      return { ...merged, nodes: merged.nodes.map(withoutCommunity) };
    case 'own':
      // Two partitions do not mix, so they are worked out again.
      return withCommunities(merged);
    case 'foreign': {
      // A side that turned them off has deleted the very fields that the other side has filled in anew.
      const kept = our === 'none' ? filledFrom(theirs, merged) : merged;
      return joinCommunities(kept, [ours, theirs]);
    }
  }
}

/** A reader of a graph that had a community for every node may rely on that, so a node without one gets ours. */
export function joinCommunities(joined: GraphDocument, parts: readonly GraphDocument[]): GraphDocument {
  const isCovered = ({ nodes }: GraphDocument) => nodes.length > 0 && nodes.every(hasCommunity);
  return parts.some(isCovered) && !isCovered(joined) ? filledFrom(withCommunities(joined), joined) : joined;
}

/** A field that is undefined is not written. */
function withoutCommunity(node: ExportedNode): ExportedNode {
  return { ...node, community: undefined, community_name: undefined };
}

function originOf(document: GraphDocument): Origin {
  if (!document.nodes.some(hasCommunity)) return 'none';
  return hasOwnCommunities(document) ? 'own' : 'foreign';
}

function filledFrom(source: GraphDocument, document: GraphDocument): GraphDocument {
  const byId = new Map(source.nodes.map((node) => [node.id, node]));
  const nodes = document.nodes.map((node) => {
    const known = byId.get(node.id);
    if (hasCommunity(node) || !known) return node;
    return { ...node, community: known.community, community_name: known.community_name };
  });
  return { ...document, nodes };
}
