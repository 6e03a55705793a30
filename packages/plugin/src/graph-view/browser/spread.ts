import type { Core, EdgeSingular, NodeSingular, Position } from 'cytoscape';
import { CAPTION_SIZE } from './styles';

interface Size {
  readonly w: number;
  readonly h: number;
}
type Area = Size & Position;

const LEAST_GAP = { x: 36, y: 12 };
/** How far an edge bows, as a share of its length. Straight, it could run through a node or hide the reverse edge. */
const BOW = 0.14;
/** Projects that are alone in their ranks leave the middle line by these shares, or all their edges would lie on it. */
const ZIGZAG = [0, -0.4, 0.4, -0.22, 0.22];
/** Where a caption may sit along its edge, the best first. */
const STOPS = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];
/** A letter's mean width, as a share of the font's size. */
const LETTER_WIDTH = 0.6;

/** Spreads ranked projects evenly over the room. Dagre leaves a lane for every edge, and projects have very many. */
export function spread(cy: Core, rankDir: string, room: Size): void {
  const [along, across] =
    rankDir === 'LR' || rankDir === 'RL' ? (['x', 'y'] as const) : (['y', 'x'] as const);
  const length = { x: room.w, y: room.h };
  const extent = (node: NodeSingular, axis: 'x' | 'y') =>
    axis === 'x' ? node.outerWidth() : node.outerHeight();
  const nodes = cy
    .nodes()
    .toArray()
    .sort((a, b) => a.position(across) - b.position(across));
  const rankOf = (node: NodeSingular) => Math.round(node.position(along));
  const stops = [...new Set(nodes.map(rankOf))].sort((a, b) => a - b);
  const ranks = stops.map((stop) => nodes.filter((node) => rankOf(node) === stop));

  const depths = ranks.map((rank) => Math.max(...rank.map((node) => extent(node, along))));
  const rankPlaces = evenly(depths, length[along], LEAST_GAP[along], depths.length - 1);
  ranks.forEach((rank, i) => {
    const sizes = rank.map((node) => extent(node, across));
    const alone = [length[across] * (ZIGZAG[i % ZIGZAG.length] ?? 0)];
    const places = rank.length > 1 ? evenly(sizes, length[across], LEAST_GAP[across], rank.length) : alone;
    rank.forEach((node, j) =>
      node.position({ [along]: rankPlaces[i], [across]: places[j] } as unknown as Position),
    );
  });
  placeCaptions(cy);
}

/** The middles of things of these sizes in a row around zero, with the spare room shared among so many gaps. */
function evenly(sizes: readonly number[], room: number, leastGap: number, gaps: number): number[] {
  const filled = sizes.reduce((sum, size) => sum + size, 0);
  const gap = Math.max(leastGap, (room - filled) / Math.max(1, gaps));
  let next = -(filled + gap * (sizes.length - 1)) / 2;
  return sizes.map((size) => (next += size + gap) - gap - size / 2);
}

/** The heaviest edges choose first. One that finds no clear spot goes without a caption. */
function placeCaptions(cy: Core): void {
  const taken = cy
    .nodes()
    .map((node): Area => ({ ...node.position(), w: node.outerWidth(), h: node.outerHeight() }));
  const overlap = (a: Area, b: Area) =>
    Math.abs(a.x - b.x) < (a.w + b.w) / 2 && Math.abs(a.y - b.y) < (a.h + b.h) / 2;
  for (const edge of cy
    .edges()
    .toArray()
    .sort((a, b) => b.data('weight') - a.data('weight'))) {
    const [from, to] = [edge.source().position(), edge.target().position()];
    edge.data({ bow: BOW * Math.hypot(to.x - from.x, to.y - from.y), caption: '' });
    const label: string = edge.data('symbols') ?? '';
    const size = { w: label.length * LETTER_WIDTH * CAPTION_SIZE, h: 1.5 * CAPTION_SIZE };
    const spots = label ? STOPS.map((stop): Area => ({ ...pointOn(edge, stop), ...size })) : [];
    const spot = spots.find((each) => !taken.some((other) => overlap(each, other)));
    if (!spot) continue;
    taken.push(spot);
    const middle = edge.midpoint();
    edge.data({ caption: label, shiftX: spot.x - middle.x, shiftY: spot.y - middle.y });
  }
}

/** A point of the quadratic curve that Cytoscape draws between the rims of the two nodes. */
function pointOn(edge: EdgeSingular, share: number): Position {
  const [from, to] = [edge.sourceEndpoint(), edge.targetEndpoint()];
  const [control = from] = edge.controlPoints();
  const mix = (axis: 'x' | 'y') =>
    (1 - share) ** 2 * from[axis] + 2 * share * (1 - share) * control[axis] + share ** 2 * to[axis];
  return { x: mix('x'), y: mix('y') };
}
