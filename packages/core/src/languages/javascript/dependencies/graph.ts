import { type Description, keyOf, type Link, type Subject } from './subject';

export interface Vertex {
  readonly subject: Subject;
  description: Description;
  /** The vertex of each link, in order. */
  readonly targets: Vertex[];
  readonly dependents: Edge[];
}

export interface Edge {
  readonly from: Vertex;
  readonly link: Link;
  readonly to: Vertex;
}

const PENDING: Description = { print: '', links: [] };

/** The subjects of one revision that the roots lead to. */
export class Graph {
  readonly vertices: Vertex[] = [];
  private readonly byKey = new Map<string, Vertex>();
  private described = 0;

  constructor(private readonly describe: (subject: Subject) => Description) {}

  /** Adds a subject and all that it depends on. */
  explore(root: Subject): Vertex {
    const start = this.vertex(root);
    // The list grows as it is walked, and what an earlier call has described is not described again.
    for (let from = this.vertices[this.described]; from; from = this.vertices[++this.described]) {
      from.description = this.describe(from.subject);
      for (const link of from.description.links) {
        const to = this.vertex(link.to);
        from.targets.push(to);
        to.dependents.push({ from, link, to });
      }
    }
    return start;
  }

  /** Adds a link that the subject's description could not know of, and all that it leads to. */
  connect(from: Vertex, link: Link): void {
    const to = this.explore(link.to);
    from.description.links.push(link);
    from.targets.push(to);
    to.dependents.push({ from, link, to });
  }

  find(subject: Subject): Vertex | undefined {
    return this.byKey.get(keyOf(subject));
  }

  private vertex(subject: Subject): Vertex {
    const key = keyOf(subject);
    let vertex = this.byKey.get(key);
    if (!vertex) {
      vertex = { subject, description: PENDING, targets: [], dependents: [] };
      this.byKey.set(key, vertex);
      this.vertices.push(vertex);
    }
    return vertex;
  }
}

/** For each vertex that leads to a seed, the first edge of a shortest way there. A seed has none. */
export function walkBack(
  seeds: Iterable<Vertex>,
  follows: (link: Link) => boolean,
): Map<Vertex, Edge | undefined> {
  const reached = new Map<Vertex, Edge | undefined>();
  for (const seed of seeds) reached.set(seed, undefined);
  for (const [vertex] of reached) {
    for (const edge of vertex.dependents)
      if (!reached.has(edge.from) && follows(edge.link)) reached.set(edge.from, edge);
  }
  return reached;
}
