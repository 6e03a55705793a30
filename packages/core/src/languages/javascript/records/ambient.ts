import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ContentCache } from '../../../cache/by-content';
import { loadFacts } from '../../../facts/load';
import { digestOf } from '../../../model/digest';
import type { Snapshot } from '../../../model/snapshot';
import type { ModuleFacts } from '../facts/model';

const TYPESCRIPT = /\.(tsx|[cm]?ts)$/;
const MAY_BE_AMBIENT = /declare\s|const\s+enum/;
const TSCONFIG = /(^|\/)tsconfig[^/]*\.json$/;
const DECLARATIONS = /\.d(\.\w+)?\.[cm]?ts$/;

/** A compiler inlines an ambient `const enum`, and a type check sees all global types. No import leads to either. */
export async function ambientPrints(workingTree: Snapshot): Promise<{ values: string; types: string }> {
  const sources = [...workingTree.files.keys()].filter((path) => TYPESCRIPT.test(path));
  const suspects = new ContentCache(workingTree, 'ambient', (text) => MAY_BE_AMBIENT.test(text) || undefined);
  // No compiler sees a file that a sparse checkout leaves out, and git might have to fetch it.
  const found = suspects.of(sources, (path) => existsSync(join(workingTree.root, path)));
  suspects.save();
  const paths = sources.filter((path) => found.has(path) || DECLARATIONS.test(path)).sort();
  const factsOf = await loadFacts<ModuleFacts>(workingTree, paths);
  const values: unknown[] = [];
  const types: unknown[] = [];
  for (const path of paths) {
    const facts = factsOf(path);
    if (!facts || 'unparsed' in facts) {
      types.push([path, workingTree.files.get(path)?.blob]);
      continue;
    }
    const { constEnums, ambient, typed } = facts;
    if (constEnums && (constEnums.ambient || DECLARATIONS.test(path))) values.push([path, constEnums.print]);
    if (ambient || DECLARATIONS.test(path)) types.push([path, typed]);
  }
  // An alias decides which types an import gets, even where no module is loaded through it.
  const configs = [...workingTree.files].flatMap(([path, { blob }]) =>
    TSCONFIG.test(path) ? `${path} ${blob}` : [],
  );
  return { values: digestOf(values), types: digestOf([types, configs.sort()]) };
}
