import type { Edge, SymbolGraph } from '../model/graph';

/** The graph names an export of CommonJS as it is assigned, and a survey as it is imported. */
function plainId(id: string): string {
  return id.replace('#exports.', '#').replace('#module.exports', '#default');
}

/** Walks the symbol graph of one revision, the nearest symbols first. */
export class Reach {
  private readonly outgoing = new Map<string, Edge[]>();
  private readonly incoming = new Map<string, Edge[]>();
  private readonly takingModules: ReadonlySet<string>;

  constructor({ edges, unresolved }: SymbolGraph) {
    const wholeModules = unresolved.filter(({ reason }) => reason === 'a whole module');
    this.takingModules = new Set(wholeModules.map(({ source }) => plainId(source)));
    const add = (index: Map<string, Edge[]>, id: string, edge: Edge) =>
      index.get(id)?.push(edge) ?? index.set(id, [edge]);
    for (const edge of edges.filter(({ relation }) => relation !== 'type-reference')) {
      add(this.outgoing, plainId(edge.source), edge);
      add(this.incoming, plainId(edge.target), edge);
    }
  }

  usedBy(id: string): string[] {
    return (this.outgoing.get(plainId(id)) ?? [])
      .map(({ target }) => plainId(target))
      .filter((target) => target.includes('#'));
  }

  /** Whether a symbol holds a module as one value, so that no edge leads to its exports. */
  takesModule(id: string): boolean {
    return this.takingModules.has(plainId(id));
  }

  usesOf(id: string): readonly Edge[] {
    return this.incoming.get(plainId(id)) ?? [];
  }

  /** The files whose code uses these symbols however indirectly. */
  filesUsing(ids: readonly string[]): string[] {
    const reached = new Set(ids);
    const files = new Set<string>();
    for (const id of reached) {
      for (const { source, file } of this.usesOf(id)) {
        reached.add(source);
        files.add(file);
      }
    }
    return [...files];
  }

  /** Whether a specifier leads from a file to the workspace's own code. */
  isOwnImport(file: string, specifier: string): boolean {
    return this.outgoing.get(file)?.some((edge) => edge.specifier === specifier) ?? false;
  }
}
