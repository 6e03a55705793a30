import type { SymbolGraph } from '../model/graph';
import { compareText, isGuess, isTestFile } from '../query/navigate';

/** All that clusters depend on. An export holds it too, so a merged export can be clustered without the sources. */
export interface Network {
  readonly nodes: readonly NetworkNode[];
  /** The references that are certain, in any order, with or without repeats. */
  readonly links: readonly { readonly source: string; readonly target: string; readonly relation: string }[];
}

export interface NetworkNode {
  readonly id: string;
  readonly name: string;
  readonly file: string;
}

/** A top-level declaration with its members, or a file's own code. */
export interface Unit extends NetworkNode {
  readonly isFile: boolean;
  readonly isTest: boolean;
  /** The ids of its nodes, its own among them. */
  readonly nodes: string[];
  readonly uses: Set<Unit>;
  /** Those outside tests. */
  readonly users: Set<Unit>;
  /** For a file, the files that it imports or re-exports. */
  readonly imports: Set<Unit>;
}

/** A guess may change when a namesake appears anywhere in the workspace, so guesses shape no cluster. */
export function networkOf({ nodes, edges }: SymbolGraph): Network {
  const links = edges.filter(({ method, ambiguous }) => !ambiguous && !isGuess(method));
  return { nodes: [...nodes.values()], links };
}

/** The units of a network, sorted by id. */
export function unitsOf({ nodes, links }: Network): Unit[] {
  const units: Unit[] = [];
  const unitOf = new Map<string, Unit>();
  // In this order an owner comes before its members.
  for (const { id, name, file } of nodes.toSorted((a, b) => compareText(a.id, b.id))) {
    const dot = id.indexOf('.', file.length);
    let unit = dot === -1 ? undefined : unitOf.get(id.slice(0, dot));
    if (!unit) {
      const relations = { uses: new Set<Unit>(), users: new Set<Unit>(), imports: new Set<Unit>() };
      unit = { id, name, file, isFile: id === file, isTest: isTestFile(file), nodes: [], ...relations };
      units.push(unit);
    }
    unit.nodes.push(id);
    unitOf.set(id, unit);
  }

  for (const { source, target, relation } of links) {
    const [user, used] = [unitOf.get(source), unitOf.get(target)];
    if (!user || !used || user === used) continue;
    if (relation === 'imports' || relation === 're-exports') user.imports.add(used);
    else {
      user.uses.add(used);
      if (!user.isTest) used.users.add(user);
    }
  }
  return units;
}
