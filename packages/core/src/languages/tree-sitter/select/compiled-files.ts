import type { Comparison } from '../../../model/snapshot';
import { memoise } from '../../../model/memoise';
import type { Key, PartGraph } from './program';
import type { Walk } from './walk';

/** For each rewritten file that a test compiles, whether it is sure to. */
export type CompiledFiles = (walk: Walk, root: Key) => ReadonlyMap<string, boolean>;

export function findCompiledFiles(
  { changes }: Comparison,
  base: PartGraph,
  head: PartGraph,
  isRewritten: (path: string) => boolean,
): CompiledFiles {
  const rewritten = changes.filter(({ path }) => isRewritten(path));
  // A removed file is known only to the base.
  const compiledBy = memoise((key: Key) =>
    [base, head].flatMap((program) => {
      const { compiles } = program.part(key);
      return compiles ? rewritten.filter(({ path, kind }) => compiles(path, kind === 'removed')) : [];
    }),
  );

  return (walk, root) => {
    const compiled = new Map<string, boolean>();
    for (const key of walk.keys()) for (const { path } of compiledBy(key)) compiled.set(path, false);
    const certain = new Set(compiled.size > 0 ? [root] : []);
    for (const key of certain) {
      for (const { path } of compiledBy(key)) compiled.set(path, true);
      for (const next of head.part(key).surelyLoads ?? []) certain.add(next);
    }
    return compiled;
  };
}
