import { loadFacts } from '../../../facts/load';
import type { FactsTable } from '../../../model/language';
import type { Snapshot } from '../../../model/snapshot';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { isTextual, meaningOf, type View } from './view';

/** Past this depth, one round for all files costs less than a round for each level. */
const MAX_ROUNDS = 40;

/** The facts of one revision, which are loaded only for the files that are asked for. */
export class LoadedFacts {
  private readonly tables = new Map<string, FactsTable<ModuleFacts>>();

  constructor(private readonly snapshot: Snapshot) {}

  readonly factsOf: FactsTable<ModuleFacts> = (path) => this.tables.get(path)?.(path);

  async load(paths: Iterable<string>): Promise<void> {
    const missing = [...paths].filter((path) => !this.tables.has(path) && isSource(path));
    if (missing.length === 0) return;
    const table = await loadFacts<ModuleFacts>(this.snapshot, missing);
    for (const path of missing) this.tables.set(path, table);
  }
}

/** Loads the facts of every file that the roots can lead to, and gives the files that each leads to directly. */
export async function loadClosure(
  view: View,
  facts: LoadedFacts,
  roots: Iterable<string>,
): Promise<Map<string, string[]>> {
  const closure = new Map<string, string[]>();
  let level = new Set(roots);
  for (let round = 0; level.size > 0; round++) {
    await facts.load(round === MAX_ROUNDS ? view.files.snapshot.files.keys() : level);
    const next = new Set<string>();
    for (const file of level) closure.set(file, neighboursOf(view, file));
    for (const file of level)
      for (const other of closure.get(file)!) if (!closure.has(other)) next.add(other);
    level = next;
  }
  return closure;
}

function neighboursOf(view: View, file: string): string[] {
  const { program, files, settings } = view;
  const facts = program.module(file)?.facts;
  const found: string[] = [];
  facts?.requests.forEach((request, index) => {
    if (!meaningOf(view, request) || isTextual(request)) return;
    const resolution = program.resolve(file, index);
    const path = resolution.kind === 'file' ? resolution.path : undefined;
    if (path) found.push(path);
    found.push(...files.mocksOf(request.specifier, path, settings.mockRoots));
  });
  for (const unit of facts?.units ?? []) {
    for (const { paths = [] } of [unit, ...(unit.members ?? [])]) {
      for (const mention of paths)
        for (const module of files.named(file, mention).modules) found.push(module);
    }
  }
  return found;
}
