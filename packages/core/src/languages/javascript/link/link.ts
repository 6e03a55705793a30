import { loadFacts } from '../../../facts/load';
import { createCascade } from '../../../graph/cascade';
import type { Edge, SymbolGraph, SymbolNode, UnresolvedReference } from '../../../model/graph';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { memoise } from '../../../model/memoise';
import { Program } from '../exports/program';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { createResolvers, diskOf, tsconfigView } from '../resolve/resolver';
import { openRevision } from '../resolve/revision';
import type { Emission } from '../resolve/tsconfig';
import { reasonFor } from './imports';
import { loadTimes } from './load-times';
import { Lookup } from './lookup';
import { addNodes, fileNode } from './nodes';
import { UnitLinker } from './unit-linker';

/** The graph of a revision's JavaScript and TypeScript, as tsconfig sees it. */
export async function link(snapshot: Snapshot, workspace: Workspace): Promise<SymbolGraph> {
  const paths: string[] = [];
  snapshot.files.forEach(({ mode }, path) => {
    if (isSource(path) && mode !== 'symlink' && mode !== 'submodule') paths.push(path);
  });
  const factsOf = await loadFacts<ModuleFacts>(snapshot, paths.sort());
  const program = new Program(factsOf, (await createResolvers(snapshot, workspace))(tsconfigView));

  const nodes = new Map<string, SymbolNode>();
  const edges: Edge[] = [];
  const unresolved: UnresolvedReference[] = [];
  const unparsed: { file: string; reason: string }[] = [];
  const modules = new Map<string, ModuleFacts>();
  const addOpaqueFile = (file: string) => nodes.set(file, fileNode(file, 1, snapshot.files.get(file)!.blob));
  for (const file of paths) {
    const facts = factsOf(file)!;
    if ('unparsed' in facts) {
      unparsed.push({ file, reason: facts.unparsed });
      addOpaqueFile(file);
    } else {
      modules.set(file, facts);
      addNodes(nodes, file, facts);
    }
  }

  const lookup = new Lookup(program, nodes);
  const loadsOf = loadTimes(lookup, emissionFinder(snapshot, workspace));
  const importedFiles = new Map<string, Set<string>>();
  for (const [file, facts] of modules) {
    const imported = new Set<string>();
    importedFiles.set(file, imported);
    facts.requests.forEach((request, index) => {
      const { specifier, line, column } = request;
      const relation = request.reexport ? 're-exports' : 'imports';
      const resolution = program.resolve(file, index);
      if (resolution.kind !== 'file') {
        unresolved.push({
          source: file,
          name: specifier,
          relation,
          reason: reasonFor(resolution),
          file,
          line,
          column,
        });
        return;
      }
      const target = resolution.path;
      if (!nodes.has(target)) addOpaqueFile(target);
      imported.add(target);
      const loads = loadsOf(file, facts, request, index);
      edges.push({ source: file, target, relation, method: 'import', file, line, column, loads, specifier });
    });
  }

  const cascade = createCascade(nodes.values(), (file) => importedFiles.get(file));
  const linking = {
    nodes,
    edges,
    unresolved,
    cascade,
    lookup,
    libraryMethods: new Set<string>(),
  };
  const linkers = [...modules].flatMap(([file, { units }]) =>
    units.filter(({ aliasOf }) => !aliasOf).map((unit) => new UnitLinker(linking, file, unit)),
  );
  for (const linker of linkers) linker.link();
  for (const linker of linkers) linker.guess();
  return { nodes, edges, unresolved, unparsed };
}

function emissionFinder(snapshot: Snapshot, workspace: Workspace): (file: string) => Emission | undefined {
  const workingTree = snapshot.commit === undefined ? snapshot : undefined;
  const { tsconfigs, placeOf } = openRevision(snapshot, workspace, workingTree, diskOf(snapshot));
  return memoise((file: string) => tsconfigs.compilerOf(file, placeOf(file).anchor)?.emission);
}
