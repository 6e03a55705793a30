import { loadFacts } from '../../../facts/load';
import { digestOf } from '../../../model/digest';
import type { Snapshot } from '../../../model/snapshot';
import { linesMatching } from '../../../snapshot/search';
import type { ModuleFacts } from '../facts/model';

const TYPESCRIPT = ['*.ts', '*.tsx', '*.mts', '*.cts'];
const TSCONFIG = /(^|\/)tsconfig[^/]*\.json$/;
const DECLARATIONS = /\.d(\.\w+)?\.[cm]?ts$/;

/** A compiler inlines an ambient `const enum`, and a type check sees all global types. No import leads to either. */
export async function ambientPrints(workingTree: Snapshot): Promise<{ values: string; types: string }> {
  const found = await linesMatching(workingTree, 'declare[[:space:]]|const[[:space:]]+enum', TYPESCRIPT);
  const declarations = [...workingTree.files.keys()].filter((path) => DECLARATIONS.test(path));
  const paths = [...new Set([...found.keys(), ...declarations])].sort();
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
