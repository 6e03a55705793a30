import { groupBy, type SymbolGraph } from '@nx-impact/core/model';
import { type Drawing, isGuess, type Rim, rimFinder, type Use } from '@nx-impact/core/query';
import { labeller } from './labels';
import type { Detail, PageEdge, PageView } from './page-data';

export type Picture = Pick<PageView, 'nodes' | 'edges'>;

/** Nx draws one arrow between two nodes. It gets the first of these that it stands for. */
const strongestFirst = ['inherits', 'calls', 'reads', 'references', 'type-reference'];
const LISTED = 10;

/** Turns drawings of a graph into pictures whose nodes and edges say where they are, and what is not drawn. */
export function symbolPainter(graph: SymbolGraph): (drawing: Drawing) => Picture {
  const rimsOf = rimFinder(graph);
  return (drawing) => {
    const [labelOf, rimOf] = [labeller(drawing.nodes), rimsOf(drawing)];
    const arrows = groupBy(drawing.edges, ({ source, target }) => `${source}\0${target}`);
    return {
      nodes: drawing.nodes.map(({ id, kind, file, line, project = 'workspace', mark }) => ({
        name: labelOf(id),
        place: placeOf({ file, line: kind === 'file' ? undefined : line }),
        kind,
        box: project,
        mark,
        details: rimDetails(graph, id, rimOf(id)),
      })),
      edges: [...arrows.values()].flatMap((alike) =>
        alike.slice(0, 1).map(({ source, target, relation }): PageEdge => {
          const uses = alike.flatMap((edge) => edge.uses);
          return {
            source: labelOf(source),
            target: labelOf(target),
            kind: strongestFirst.find((kind) => uses.some((use) => use.relation === kind)) ?? relation,
            places: listed(uses, (use) => `${placeOf(use)} ${use.note ?? use.relation}`),
          };
        }),
      ),
    };
  };
}

function rimDetails(graph: SymbolGraph, id: string, rim: Rim): Detail[] {
  const sides = [
    ['Users', rim.users, 'source'],
    ['Uses', rim.uses, 'target'],
  ] as const;
  const details = sides
    .filter(([, edges]) => edges.length > 0)
    .map(([title, edges, end]) => ({
      heading: `${title} outside this view (${edges.length})`,
      lines: listed(edges, (edge) => {
        const doubt = edge.ambiguous || isGuess(edge.method) ? ' (guessed)' : '';
        return `${graph.nodes.get(edge[end])?.name ?? edge[end]}${doubt}, at ${placeOf(edge)}`;
      }),
    }));
  return details.length > 0
    ? [...details, { heading: 'To draw them, give --focus this id', lines: [id] }]
    : [];
}

export function placeOf({ file, line }: Pick<Use, 'file' | 'line'>): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** The first few as text, and a count of the rest. */
export function listed<Item>(items: readonly Item[], textOf: (item: Item) => string): string[] {
  const rest = items.length - LISTED;
  return [...new Set(items.slice(0, LISTED).map(textOf)), ...(rest > 0 ? [`and ${rest} more`] : [])];
}
