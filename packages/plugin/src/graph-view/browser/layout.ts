import type { Core, LayoutOptions } from 'cytoscape';

const BOX_GAP = 6;

/** Ranks the nodes with Nx's own layout engine, dagre, as closely as their labels allow. */
export function layOutInRanks(cy: Core, rankDir: string): void {
  cy.elements()
    .layout({ name: 'dagre', rankDir, rankSep: 56, nodeSep: 8, edgeSep: 2, fit: false } as LayoutOptions)
    .run();
  partBoxes(cy);
}

/** Dagre leaves no room for a box's title either, so each box moves down until it is clear of those above. */
function partBoxes(cy: Core): void {
  const boxes = cy
    .nodes('[box]')
    .toArray()
    .sort((a, b) => a.boundingBox().y1 - b.boundingBox().y1);
  boxes.forEach((box, position) => {
    const own = box.boundingBox();
    const above = boxes.slice(0, position).map((other) => other.boundingBox());
    const inTheWay = above.filter(({ x1, x2 }) => Math.min(x2, own.x2) - Math.max(x1, own.x1) > BOX_GAP);
    box.children().shift('y', Math.max(0, ...inTheWay.map(({ y2 }) => y2 + BOX_GAP - own.y1)));
  });
}
