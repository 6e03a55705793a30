import { communitiesOf } from '../clusters/communities';
import type { GraphDocument } from './document';

/** Gives every node its `community` and `community_name`, from the document's own certain links. */
export function withCommunities(document: GraphDocument): GraphDocument {
  const communities = communitiesOf({
    nodes: document.nodes.map(({ id, label, source_file }) => ({
      id,
      name: String(label ?? id),
      file: String(source_file ?? id),
    })),
    links: document.links.filter(({ confidence }) => confidence === 'EXTRACTED'),
  });
  const fields = new Map<string, object>();
  for (const { id: community, name: community_name, units } of communities) {
    for (const id of units.flatMap(({ nodes }) => nodes)) fields.set(id, { community, community_name });
  }
  return { ...document, nodes: document.nodes.map((node) => ({ ...node, ...fields.get(node.id) })) };
}

/** Whether the communities are just those that an export would give, and so not someone's own work. */
export function hasOwnCommunities(document: GraphDocument): boolean {
  const { nodes } = document;
  if (nodes.length === 0 || nodes.some(({ community }) => community === undefined)) return false;
  return withCommunities(document).nodes.every(
    ({ community, community_name }, i) =>
      community === nodes[i]?.community && community_name === nodes[i]?.community_name,
  );
}
