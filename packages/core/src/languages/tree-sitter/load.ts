import { extname } from 'node:path';
import { loadFacts } from '../../facts/load';
import type { SymbolGraph } from '../../model/graph';
import type { Snapshot } from '../../model/snapshot';
import type { SourceFacts } from './facts';

export interface Sources<Behaviour> {
  /** Sorted by path. */
  readonly files: ReadonlyMap<string, SourceFacts & { readonly behaviour: Behaviour }>;
  readonly unparsed: SymbolGraph['unparsed'];
}

export async function loadSources<Behaviour>(
  snapshot: Snapshot,
  extensions: readonly string[],
): Promise<Sources<Behaviour>> {
  type Facts = SourceFacts & { behaviour: Behaviour };
  const paths = [...snapshot.files.keys()].filter((path) => extensions.includes(extname(path))).sort();
  const factsOf = await loadFacts<Facts>(snapshot, paths);
  const files = new Map<string, Facts>();
  const unparsed: { file: string; reason: string }[] = [];
  for (const file of paths) {
    const facts = factsOf(file)!;
    if ('unparsed' in facts) unparsed.push({ file, reason: facts.unparsed });
    else files.set(file, facts);
  }
  return { files, unparsed };
}
