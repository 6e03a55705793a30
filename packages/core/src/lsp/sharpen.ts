import type { Edge, Location, SymbolGraph, UnresolvedReference } from '../model/graph';
import type { Snapshot } from '../model/snapshot';
import { readAnswers } from './answers';
import { openQuestions, placeOf } from './questions';

/** The graph with the cached answers of language servers. It is for queries: selection and the gate never see it. */
export function sharpen(snapshot: Snapshot, graph: SymbolGraph): SymbolGraph {
  const answers = readAnswers(snapshot, graph);
  if (answers.size === 0) return graph;
  const keyOf = (place: Location) => `${placeOf(place)} ${place.file}`;
  const settled = new Set<string>();
  const edges: Edge[] = [];
  const unresolved: UnresolvedReference[] = [];
  for (const { name, ...question } of openQuestions(graph)) {
    const answer = answers.get(question.file)?.[placeOf(question)] ?? [];
    if (answer.length === 0) continue;
    settled.add(keyOf(question));
    if (typeof answer === 'string') unresolved.push({ ...question, name, reason: answer });
    else
      for (const target of answer)
        edges.push({ ...question, target, method: 'server', ...(answer.length > 1 && { ambiguous: true }) });
  }
  return {
    ...graph,
    edges: [...graph.edges.filter((edge) => !edge.ambiguous || !settled.has(keyOf(edge))), ...edges],
    unresolved: [...graph.unresolved.filter((reference) => !settled.has(keyOf(reference))), ...unresolved],
  };
}
