import { observeDisturbance } from '../cache/disturbance';
import type { SymbolGraph } from '../model/graph';
import type { Snapshot } from '../model/snapshot';
import { readAnswers, writeAnswers, type Answers } from './answers';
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
  const { answer: consultations, disturbance } = await observeDisturbance(snapshot, () =>
    askOpenQuestions(snapshot, graph, known, limitSeconds),
  );
  // Folders are left out, since servers put their own caches beside the code.
  if (snapshot.outdated?.size || disturbance.touches(snapshot.files.keys())) {
    const problem = 'its answers were dropped, as files changed meanwhile or the cache is read-only';
    return consultations.map((asked) => (asked.answered > 0 ? { ...asked, answered: 0, problem } : asked));
  }
  writeAnswers(snapshot, graph, known);
  return consultations;
}

/** Adds the answers to `known`. */
async function askOpenQuestions(
  snapshot: Snapshot,
  graph: SymbolGraph,
  known: Answers,
  limitSeconds: number,
): Promise<Consultation[]> {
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
  return consultations;
}
