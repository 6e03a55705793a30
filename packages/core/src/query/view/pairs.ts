import { groupBy } from '../../model/group';
import type { Edge } from '../../model/graph';
import { compareText, isTestFile, joinsFiles } from '../navigate';
import { draw, inTurns, isDrawn, projectNamer, type Drawing, type ViewSource } from './view';

/** One project's uses of another. Files that are in no project count as a project without a name. */
export interface ProjectPair {
  readonly source: string | undefined;
  readonly target: string | undefined;
  /** What is used, the heaviest first, each with the references to it. Files only where no symbol is. */
  readonly used: readonly { readonly id: string; readonly references: readonly Edge[] }[];
  /** How many references that makes. */
  readonly weight: number;
}

/** A symbol is drawn with this many of its users before the next one gets any. */
const USERS_PER_TURN = 3;

/** Every pair of projects in which one uses the other, the heaviest first. */
export function projectPairs({ graph, projects }: Omit<ViewSource, 'maxNodes'>): ProjectPair[] {
  const projectOf = projectNamer(projects);
  const endsOf = ({ file, target }: Edge) => [
    projectOf(file),
    projectOf(graph.nodes.get(target)?.file ?? file),
  ];
  const crossing = graph.edges.filter((edge) => isDrawn(edge) && new Set(endsOf(edge)).size === 2);
  const pairs = [...groupBy(crossing, (edge) => endsOf(edge).join('\0')).values()].map((edges) => {
    const [source, target] = edges.slice(0, 1).flatMap(endsOf);
    const toSymbols = edges.filter((edge) => !joinsFiles(edge));
    const counted = toSymbols.length > 0 ? toSymbols : edges;
    const used = heaviestFirst(counted, (edge) => edge.target).map(([id, references]) => ({
      id,
      references,
    }));
    return { source, target, used, weight: counted.length };
  });
  return pairs.sort(
    (a, b) => b.weight - a.weight || compareText(`${a.source}\0${a.target}`, `${b.source}\0${b.target}`),
  );
}

/** The symbols that join these pairs. Each pair gets its heaviest edge before any gets a second. */
export function drawPairs(source: ViewSource, pairs: readonly ProjectPair[]): Drawing {
  const linksOf = ({ used }: ProjectPair) =>
    inTurns(
      used.map(({ id, references }) =>
        heaviestFirst(references, (edge) => edge.source).map(([user]) => [user, id]),
      ),
      USERS_PER_TURN,
    );
  const edges = pairs.flatMap(({ used }) => used.flatMap(({ references }) => references));
  return draw(source, inTurns(pairs.map(linksOf)), edges);
}

/** References in tests only break a tie. */
function heaviestFirst(edges: readonly Edge[], keyOf: (edge: Edge) => string): [string, Edge[]][] {
  const weighed = Array.from(groupBy(edges, keyOf), ([key, group]) => {
    const shipped = group.filter(({ file }) => !isTestFile(file));
    return { key, weight: shipped.length, group: [...new Set([...shipped, ...group])] };
  });
  return weighed
    .sort((a, b) => b.weight - a.weight || b.group.length - a.group.length || compareText(a.key, b.key))
    .map(({ key, group }) => [key, group]);
}
