import type { SymbolGraph } from '../model/graph';
import type { Snapshot } from '../model/snapshot';
import { readAnswers, writeAnswers } from './answers';
import { askServer } from './ask';
import { openQuestions, placeOf } from './questions';

export interface Consultation {
  readonly language: string;
  readonly server: string | undefined;
  readonly asked: number;
  readonly answered: number;
  readonly problem: string | undefined;
}

/** Asks language servers what the graph leaves open and the cache does not hold, and caches their answers. */
export async function consultServers(
  snapshot: Snapshot,
  graph: SymbolGraph,
  limitSeconds: number,
): Promise<Consultation[]> {
  const known = readAnswers(snapshot, graph);
  const open = openQuestions(graph).filter((question) => !known.get(question.file)?.[placeOf(question)]);
  const languageOf = ({ file }: { file: string }) => graph.nodes.get(file)!.language;
  const consultations: Consultation[] = [];
  // In turn, because one server may need all the memory and cores.
  for (const language of [...new Set(open.map(languageOf))].sort()) {
    const questions = open.filter((question) => languageOf(question) === language);
    const { server, answers, problem } = await askServer(
      language,
      questions,
      { snapshot, graph },
      limitSeconds,
    );
    for (const [question, answer] of answers) {
      (known.get(question.file) ?? known.set(question.file, {}).get(question.file)!)[placeOf(question)] =
        answer;
    }
    const answered = [...answers.values()].filter(({ length }) => length > 0).length;
    consultations.push({ language, server, asked: questions.length, answered, problem });
  }
  writeAnswers(snapshot, graph, known);
  return consultations;
}
