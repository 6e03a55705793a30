import { type Drawing, drawPairs, type ProjectPair, type ViewSource } from '@nx-impact/core/query';
import { labeller } from './labels';
import type { Detail, PageEdge, PageNode, PageView } from './page-data';
import { listed, placeOf, symbolPainter } from './symbol-view';

/** Each view adds to the size of the page, so only this many pairs and as many projects get one. */
const MOST_VIEWS = 150;
/** More labels than this would crowd out the projects. */
const MOST_LABELS = 24;
const NO_PROJECT = '';
const HOME = { text: 'All projects', view: 'projects' };

/**
 * The projects with an arrow for every pair, and then the views of symbols that each arrow and project leads to.
 * `noteOn` says what a cut view lacks.
 */
export function overviewOf(
  source: ViewSource,
  pairs: readonly ProjectPair[],
  noteOn: (drawing: Drawing) => string | undefined,
): PageView[] {
  const { graph, projects } = source;
  const roots = new Map(projects.map(({ name, root }) => [name, root]));
  const endsOf = ({ source = NO_PROJECT, target = NO_PROJECT }: ProjectPair) => [source, target] as const;
  const names = [...new Set(pairs.flatMap(endsOf))];
  const rootOf = (name: string) => roots.get(name) ?? '.';
  const labelOf = labeller(
    names.map((id) => ({ id, name: id || 'workspace', file: rootOf(id), mark: undefined })),
  );
  const nameOf = (id: string) => graph.nodes.get(id)?.name ?? id;

  const paint = symbolPainter(graph);
  const views: PageView[] = [];
  const wayTo = (key: string, title: string, shown: readonly ProjectPair[]): Detail => {
    const drawing = drawPairs(source, shown);
    const note = [`${title}.`, noteOn(drawing)].filter(Boolean).join(' ');
    views.push({ key, note, link: HOME, ...paint(drawing) });
    return { link: { text: 'Show its symbols', view: key } };
  };
  const advice = (project: string): Detail => ({
    heading: 'To draw its symbols, give --focus',
    lines: [project],
  });

  const nodes = names.map((name, position): PageNode => {
    const touching = () => pairs.filter((pair) => endsOf(pair).includes(name));
    const title = `What joins ${labelOf(name)} to other projects`;
    const detail = position < MOST_VIEWS ? wayTo(`project ${name}`, title, touching()) : advice(name);
    return { name: labelOf(name), place: rootOf(name), kind: 'project', details: [detail] };
  });
  const edges = pairs.map((pair, position): PageEdge => {
    const [user, owner] = endsOf(pair);
    const [heaviest = '', ...others] = pair.used.map(({ id }) => nameOf(id));
    const label = others.length > 0 ? `${heaviest} +${others.length}` : heaviest;
    const title = `What ${labelOf(user)} uses of ${labelOf(owner)}`;
    return {
      source: labelOf(user),
      target: labelOf(owner),
      kind: pair.weight === 1 ? '1 reference' : `${pair.weight} references`,
      label: position < MOST_LABELS ? label : undefined,
      weight: pair.weight,
      places: listed(pair.used, ({ id, references }) => {
        const first = references.slice(0, 1).map((edge) => `${placeOf(edge)} ${edge.relation}`);
        return `${nameOf(id)} × ${references.length}, such as ${first}`;
      }),
      details: [position < MOST_VIEWS ? wayTo(`pair ${user} ${owner}`, title, [pair]) : advice(user)],
    };
  });
  const note =
    'An arrow names the symbol that is used most along it. Click an arrow or a project to reach its symbols.';
  return [{ key: HOME.view, note, nodes, edges }, ...views];
}
