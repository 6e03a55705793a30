import type { Core, EventObject } from 'cytoscape';
import type { PageView } from '../page-data';
import { layOutInRanks } from './layout';
import { spread } from './spread';
import { FONT_SIZE, graphStyles } from './styles';

interface Layout {
  readonly options: { readonly rankDir: string };
}

/** In pixels on the screen. A view that would need smaller letters opens on a part of itself. */
const LETTERS = { least: 10, enough: 12, projects: 14, most: 16 };
/** The pixels that Nx's panels and its toolbar cover. */
const [PANEL, TOOLBAR, MARGIN] = [400, 66, 12];
/** The widths at which to wrap labels. The first that reads well enough is taken, or else the best. */
const WRAPS = [900, 440, 300, 190];

/** Nx sizes and spaces its nodes for a handful of projects, so each of its layouts is followed by a tighter one. */
export function arrangeAlways(cy: Core, view: PageView, banner: HTMLElement, firstDirection: string): void {
  let isArranging = false;
  const arrange = (direction: string) => {
    if (isArranging || cy.nodes().empty()) return;
    isArranging = true;
    annotate(cy, view);
    layOutReadably((wrap) => {
      cy.style().append(graphStyles(wrap, direction)).update();
      layOutInRanks(cy, direction);
      const { w, h } = freeArea(cy, banner);
      const scale = FONT_SIZE / LETTERS.projects;
      const showsProjects = cy.edges('[weight]').nonempty() && cy.nodes(':parent').empty();
      if (showsProjects) spread(cy, direction, { w: w * scale, h: h * scale });
      return fittingZoom(cy, banner);
    });
    isArranging = false;
    // Nx sets its own zoom as soon as this returns.
    queueMicrotask(() => fit(cy, banner));
  };
  cy.on('layoutstop', ({ layout }: EventObject) => arrange((layout as unknown as Layout).options.rankDir));
  arrange(firstDirection);
}

/** `tryWrap` lays the graph out, and gives the zoom at which it fits. */
function layOutReadably(tryWrap: (wrap: number) => number): void {
  let best = { wrap: 0, zoom: -Infinity };
  for (const wrap of WRAPS) {
    const zoom = tryWrap(wrap);
    if (zoom * FONT_SIZE >= LETTERS.enough) return;
    if (zoom > best.zoom) best = { wrap, zoom };
  }
  tryWrap(best.wrap);
}

/** Gives the elements what the styles need, and puts each symbol in its project's box. */
function annotate(cy: Core, { nodes, edges }: PageView): void {
  const nodesByName = new Map(nodes.map((node) => [node.name, node]));
  const edgesByEnds = new Map(edges.map((edge) => [`${edge.source}\0${edge.target}`, edge]));
  // The user may have asked Nx for its own boxes, which are folders.
  const hasFolders = cy.nodes('[type="composite-project"]').nonempty();
  for (const element of cy.nodes('[type="project"]').toArray()) {
    const name: string = element.data('name');
    const { box, mark } = nodesByName.get(name) ?? {};
    element.data({ mark, boxed: box !== undefined, caption: wrappable(name) });
    if (box === undefined || hasFolders) continue;
    const id = `box ${box}`;
    if (cy.$id(id).empty()) cy.add({ group: 'nodes', data: { id, box }, selectable: false });
    element.move({ parent: id });
  }
  for (const element of cy.edges().toArray()) {
    const edge = edgesByEnds.get(`${element.source().data('name')}\0${element.target().data('name')}`);
    if (edge?.weight)
      element.data({ weight: edge.weight, symbols: edge.label, thickness: 2 + Math.log2(edge.weight) / 2 });
  }
}

/** Zero-width spaces let a long name wrap between its words. */
function wrappable(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[._/-])(?!\w{1,3}$)/g, '\u200b');
}

function fittingZoom(cy: Core, banner: HTMLElement): number {
  const [free, drawn] = [freeArea(cy, banner), cy.elements().boundingBox()];
  return Math.min(free.w / drawn.w, free.h / drawn.h);
}

function freeArea(cy: Core, banner: HTMLElement) {
  const [x, y] = [PANEL + MARGIN, Math.max(0, banner.getBoundingClientRect().bottom) + MARGIN];
  const right = cy.elements('[?selected]').nonempty() ? PANEL : 0;
  return { x, y, w: cy.width() - x - right - MARGIN, h: cy.height() - y - TOOLBAR - MARGIN };
}

function fit(cy: Core, banner: HTMLElement): void {
  if (cy.destroyed() || cy.nodes().empty()) return;
  const [free, drawn] = [freeArea(cy, banner), cy.elements().boundingBox()];
  const fitting = Math.min(fittingZoom(cy, banner), LETTERS.most / FONT_SIZE);
  const zoom = Math.max(fitting, LETTERS.least / FONT_SIZE);
  const [centre] = ['[?selected]', '[?mark]'].flatMap((selector) => cy.elements(selector).toArray());
  const wanted = centre?.boundingBox() ?? drawn;
  // Along each axis, all is centred if it fits. Otherwise what matters most is, but with no space left at an end.
  const pan = (start: number, room: number, from: number, size: number, middle: number) => {
    const slack = room - size * zoom;
    const flush = start - from * zoom;
    if (slack >= 0) return flush + slack / 2;
    return Math.min(flush, Math.max(flush + slack, start + room / 2 - middle * zoom));
  };
  const x = pan(free.x, free.w, drawn.x1, drawn.w, wanted.x1 + wanted.w / 2);
  const y = pan(free.y, free.h, drawn.y1, drawn.h, wanted.y1 + wanted.h / 2);
  cy.viewport({ zoom, pan: { x, y } });
}
