import { posix } from 'node:path';
import { groupBy } from '../../model/group';
import type { Selection, Step } from '../../model/selection';
import {
  cut,
  edgesAmong,
  inTurns,
  projectNamer,
  type Drawing,
  type Use,
  type ViewNode,
  type ViewSource,
} from './view';

/** The kinds of link that selection follows and the symbol graph lacks, by how a step's note starts. */
const relationsByNote = [
  [/^has the member /, 'contains'],
  [/^(may )?(reads?|lists?) /, 'reads'],
  [/^loads /, 'imports'],
] as const;

/** The changed symbols, and the chain of evidence from each selected test to one of them. */
export function affectedView({ graph, projects, maxNodes }: ViewSource, selection: Selection): Drawing {
  const projectOf = projectNamer(projects);
  const incoming = groupBy(graph.edges, ({ target }) => target);
  const changed = new Set(selection.changedSymbols);
  const nodes = new Map<string, ViewNode>();
  const uses: Use[] = [];

  // A step's line is that of a use, so only the graph knows where a symbol is declared.
  const add = ({ file, symbol: id = file }: Pick<Step, 'file' | 'symbol'>) => {
    const name = id === file ? posix.basename(file) : id.slice(file.length + 1);
    const { kind, line } = graph.nodes.get(id) ?? {};
    if (!nodes.has(id))
      nodes.set(id, { id, name, kind, file, line, project: projectOf(file), mark: undefined });
    return id;
  };
  const useAt = ({ file, line, note }: Step, source: string, target: string): Use => {
    const [, relation] = relationsByNote.find(([start]) => start.test(note)) ?? [];
    // The graph may give the use to one of the source's members. A value explains more than a type does.
    const own = (incoming.get(target) ?? []).filter(
      (edge) => edge.file === file && (edge.line === line || edge.source === source),
    );
    const values = own.filter((edge) => edge.relation !== 'type-reference');
    const edge = values.find((each) => each.line === line) ?? values[0] ?? own[0];
    if (edge && !relation) return { source, target, relation: edge.relation, file, line: edge.line };
    return { source, target, relation: relation ?? 'observes', file, line, note };
  };

  const chains = selection.tests.map(({ file, reason }) => {
    const chain: string[] = [];
    for (const step of [...reason.chain, { file, note: reason.message }]) {
      const [id, previous] = [add(step), chain.at(-1)];
      if (chain.includes(id)) continue;
      if (previous !== undefined) uses.push(useAt(step, id, previous));
      else if (selection.changedFiles.includes(step.file)) changed.add(id);
      chain.push(id);
    }
    return chain;
  });
  const alone = selection.changedSymbols.map((symbol) => [
    add({ symbol, file: symbol.replace(/#[^/]*$/, '') }),
  ]);
  // Each change gets its shortest chain before any gets a second.
  const byChange = groupBy(
    chains.toSorted((a, b) => a.length - b.length),
    ([origin = '']) => origin,
  );
  const { kept, total } = cut([...inTurns(byChange.values()), ...alone], maxNodes);
  const marked = (node: ViewNode): ViewNode => (changed.has(node.id) ? { ...node, mark: 'changed' } : node);
  return {
    nodes: [...kept].flatMap((id) => nodes.get(id) ?? []).map(marked),
    edges: edgesAmong(kept, uses),
    total,
  };
}
