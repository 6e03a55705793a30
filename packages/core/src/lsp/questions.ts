import type { Edge, Location, SymbolGraph } from '../model/graph';

export interface Question extends Location, Pick<Edge, 'source' | 'relation'> {
  readonly name: string;
}

export const lastName = (name: string): string =>
  name.slice(Math.max(name.lastIndexOf('.'), name.lastIndexOf('#')) + 1);
export const placeOf = ({ line, column }: Location): string => `${line}:${column}`;

/** The references that are ambiguous or unresolved. One whose name no symbol has could only be external. */
export function openQuestions({ nodes, edges, unresolved }: SymbolGraph): Question[] {
  const names = new Set([...nodes.values()].map(({ name }) => lastName(name)));
  const all = [
    ...edges.filter(({ ambiguous }) => ambiguous).map((edge) => ({ ...edge, name: edge.target })),
    ...unresolved.filter(
      ({ reason, relation }) => reason !== 'external' && relation !== 'imports' && relation !== 're-exports',
    ),
  ];
  const questions = all
    .map(({ file, line, column, source, relation, name }) => ({
      file,
      line,
      column,
      source,
      relation,
      name: lastName(name),
    }))
    .filter(({ name }) => names.has(name));
  return [
    ...new Map(questions.map((question) => [`${placeOf(question)} ${question.file}`, question])).values(),
  ];
}
