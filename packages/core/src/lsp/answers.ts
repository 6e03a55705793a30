import { documentCache } from '../cache/documents';
import { languageServers } from '../languages/servers';
import { BUILD_DIGEST } from '../model/build-digest';
import { digestOf } from '../model/digest';
import type { SymbolGraph } from '../model/graph';
import type { Snapshot } from '../model/snapshot';

/** The ids of the symbols that a reference means. None if the server does not know. */
export type Answer = readonly string[] | 'external' | 'not a symbol';

/** By file, and then by place. */
export type Answers = Map<string, Record<string, Answer>>;

interface Stored {
  readonly stamps: Readonly<Record<string, string>>;
  readonly answers: readonly [string, Record<string, Answer>][];
}

const KEY = `answers-${BUILD_DIGEST}`;
const cacheOf = ({ root }: Snapshot) => documentCache<Stored>(root, 'language-servers', 1);

/** For each file, those that its references or its answers lead to. */
function dependenciesOf({ nodes, edges }: SymbolGraph, answers: Answers): Map<string, Set<string>> {
  const dependencies = new Map([...nodes.values()].map(({ file }) => [file, new Set<string>()]));
  const add = (file: string, id: string) => dependencies.get(file)?.add(nodes.get(id)?.file ?? id);
  for (const { file, target } of edges) add(file, target);
  for (const [file, byPlace] of answers) {
    for (const answer of Object.values(byPlace))
      if (typeof answer !== 'string') for (const id of answer) add(file, id);
  }
  return dependencies;
}

/** A file's stamp changes with its text, with where it leads, and with its language's settings. */
function stampsOf({ files }: Snapshot, graph: SymbolGraph, dependencies: Map<string, Set<string>>) {
  const settings = Object.entries(languageServers).map(([language, { settings }]) => {
    const paths = [...files.keys()].filter((path) => settings.test(path)).sort();
    return [language, digestOf(paths.flatMap((path) => [path, files.get(path)!.blob]))] as const;
  });
  const byLanguage = new Map(settings);
  return new Map(
    [...dependencies].map(([file, targets]) => [
      file,
      digestOf([
        files.get(file)?.blob,
        byLanguage.get(graph.nodes.get(file)?.language ?? ''),
        ...[...targets].sort(),
      ]),
    ]),
  );
}

/** The answers that still hold: those of the files that lead to no changed file, however indirectly. */
export function readAnswers(snapshot: Snapshot, graph: SymbolGraph): Answers {
  const stored = cacheOf(snapshot).read(KEY);
  if (!stored?.answers) return new Map();
  const answers: Answers = new Map(stored.answers);
  const dependencies = dependenciesOf(graph, answers);
  const dependents = new Map<string, string[]>();
  for (const [file, targets] of dependencies) {
    for (const target of targets)
      (dependents.get(target) ?? dependents.set(target, []).get(target)!).push(file);
  }
  const stamps = stampsOf(snapshot, graph, dependencies);
  const stale = new Set(
    [...stamps.keys(), ...answers.keys()].filter((file) => stamps.get(file) !== stored.stamps[file]),
  );
  for (const file of stale) {
    answers.delete(file);
    for (const dependent of dependents.get(file) ?? []) stale.add(dependent);
  }
  return answers;
}

export function writeAnswers(snapshot: Snapshot, graph: SymbolGraph, answers: Answers): void {
  const stamps = stampsOf(snapshot, graph, dependenciesOf(graph, answers));
  cacheOf(snapshot).write(KEY, { stamps: Object.fromEntries(stamps), answers: [...answers] });
}
