import { loadFacts } from '../../../facts/load';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import type { ModuleFacts } from '../facts/model';
import { createResolvers, tsconfigView } from '../resolve/resolver';

export async function importsOf(
  snapshot: Snapshot,
  workspace: Workspace,
  paths: readonly string[],
  settings = tsconfigView,
): Promise<[string, string][]> {
  const [factsOf, resolvers] = await Promise.all([
    loadFacts<ModuleFacts>(snapshot, paths),
    createResolvers(snapshot, workspace),
  ]);
  const resolve = resolvers(settings);
  return paths.flatMap((path) => {
    const facts = factsOf(path);
    return (facts && 'requests' in facts ? facts.requests : []).flatMap(
      ({ specifier, style }): [string, string][] => {
        const resolution = resolve(path, specifier, style);
        return resolution.kind === 'file' || resolution.kind === 'generated' ? [[path, resolution.path]] : [];
      },
    );
  });
}
