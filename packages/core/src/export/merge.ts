import { linkKey, type Fields, type GraphDocument } from './document';
import { movedByBoth, mover } from './lines';
import { joinCommunities, mergeCommunities } from './merge-communities';
import { mergeHyperedges, poolHyperedges } from './merge-hyperedges';
import { mapVersions, mergeFields, mergeRecords, numbered, type Versions } from './three-way';

export const emptyDocument: GraphDocument = { graph: {}, nodes: [], links: [] };

/** Every node and link of the graphs. Where they disagree about a field, the earlier graph wins. */
export function joinGraphs(documents: readonly GraphDocument[]): GraphDocument {
  const joinTwo = (first: GraphDocument, next: GraphDocument): GraphDocument => ({
    ...mergeDocuments([emptyDocument, first, next]),
    hyperedges:
      (first.hyperedges ?? next.hyperedges) &&
      poolHyperedges([[], first.hyperedges ?? [], next.hyperedges ?? []]),
  });
  return joinCommunities(documents.reduce(joinTwo, emptyDocument), documents);
}

/** A three-way merge. What either side deleted stays deleted, even if the other side moved it. */
export function mergeGraphs(base: GraphDocument, ours: GraphDocument, theirs: GraphDocument): GraphDocument {
  const versions = [base, ours, theirs] as const;
  const merged = mergeCommunities(mergeDocuments(versions), versions);
  return { ...merged, hyperedges: mergeHyperedges(merged, versions) };
}

/** Merges all but the hyperedges, which depend on the result. */
function mergeDocuments(versions: Versions<GraphDocument>): GraphDocument {
  const [base, ours, theirs] = versions;
  const move = { ours: mover(base, ours, theirs), theirs: mover(base, theirs, ours) };
  const mergeWithLines = <Item extends Fields>(recordsOf: (side: GraphDocument) => Map<string, Item>) =>
    mergeRecords(mapVersions(versions, recordsOf), {
      both: (before, our, their) => movedByBoth(mergeFields(before, our, their), [before, our, their]),
      added: (item, side) => move[side](item),
    });
  return {
    graph: mergeFields(base.graph, ours.graph, theirs.graph),
    others: mergeFields(base.others, ours.others ?? {}, theirs.others ?? {}),
    nodes: mergeWithLines(({ nodes }) => new Map(nodes.map((node) => [node.id, node]))),
    links: mergeWithLines(({ links }) => numbered(links, linkKey)),
  };
}
