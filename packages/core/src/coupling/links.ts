import type { Edge, SymbolGraph } from '../model/graph';

export type Ends = Pick<Edge, 'source' | 'target'>;

/** A directed graph of symbols, files or projects. Each link keeps the first edge that shows it. */
export class Links<Link extends Ends = Edge> {
  readonly #outgoing = new Map<string, Map<string, Link>>();
  readonly #incoming = new Map<string, Map<string, Link>>();

  /** `ownerOf` names what each end of an edge belongs to. Edges within one owner, or without one, are dropped. */
  constructor(edges: readonly Link[], ownerOf: (id: string) => string | undefined) {
    for (const edge of edges) {
      const source = ownerOf(edge.source);
      const target = ownerOf(edge.target);
      if (source === undefined || target === undefined || source === target) continue;
      keepFirst(this.#outgoing, source, target, edge);
      keepFirst(this.#incoming, target, source, edge);
    }
  }

  from(source: string): ReadonlyMap<string, Link> {
    return this.#outgoing.get(source) ?? NONE;
  }

  to(target: string): ReadonlyMap<string, Link> {
    return this.#incoming.get(target) ?? NONE;
  }

  /** Everything that has a link, sorted. */
  ends(): string[] {
    return [...new Set([...this.#outgoing.keys(), ...this.#incoming.keys()])].sort();
  }
}

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

function keepFirst<Link>(table: Map<string, Map<string, Link>>, from: string, to: string, edge: Link): void {
  const row = table.get(from) ?? new Map<string, Link>();
  if (!row.has(to)) table.set(from, row.set(to, edge));
}

/** The uses of one symbol by another that survive compilation. */
export function symbolLinks(graph: SymbolGraph): Links {
  const uses = graph.edges.filter(({ relation }) => ['calls', 'references', 'inherits'].includes(relation));
  return new Links(uses, (id) => declarationOf(graph, id));
}

/** A method counts as part of its class, since the callers of the method itself are seldom certain. */
export function declarationOf({ nodes }: SymbolGraph, id: string): string {
  if (nodes.get(id)?.kind !== 'method') return id;
  const owner = id.slice(0, id.indexOf('.', nodes.get(id)!.file.length));
  return nodes.has(owner) ? owner : id;
}

/** The edges between files. */
export function imports({ edges }: SymbolGraph): Edge[] {
  return edges.filter(({ relation }) => relation === 'imports' || relation === 're-exports');
}
