import { loadFacts } from '../../../facts/load';
import type { FactsTable } from '../../../model/language';
import type { Snapshot } from '../../../model/snapshot';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';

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
