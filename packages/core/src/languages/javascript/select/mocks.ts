import { moduleName } from '../exports/route';
import { type Graph, type Vertex, walkBack } from './graph';
import { meaningOf, type View } from './view';

const NONE: ReadonlySet<string> = new Set();

/** Which modules each test may replace: in its own file, in a setup file, or in any helper that it loads. */
export class Mocks {
  /** The modules that any test of the graph may replace. */
  readonly all = new Set<string>();
  private readonly mockers = new Map<Vertex, string[]>();
  private byTest: Map<Vertex, Set<string>> | undefined;

  constructor(view: View, graph: Graph) {
    for (const vertex of graph.vertices) {
      const mocked = vertex.subject.kind === 'load' ? mockedIn(view, vertex.subject.file) : [];
      if (mocked.length > 0) this.mockers.set(vertex, mocked);
      for (const module of mocked) this.all.add(module);
    }
  }

  of(test: Vertex): ReadonlySet<string> {
    this.byTest ??= this.spread();
    return this.byTest.get(test) ?? NONE;
  }

  private spread(): Map<Vertex, Set<string>> {
    const byTest = new Map<Vertex, Set<string>>();
    for (const [mocker, mocked] of this.mockers) {
      for (const vertex of walkBack([mocker], () => true).keys()) {
        if (vertex.subject.kind === 'test')
          byTest.set(vertex, new Set([...(byTest.get(vertex) ?? []), ...mocked]));
      }
    }
    return byTest;
  }
}

function mockedIn(view: View, file: string): string[] {
  const requests = view.program.module(file)?.facts.requests ?? [];
  return requests.flatMap((request, index) =>
    meaningOf(view, request) === 'mock' ? [moduleName(request, view.program.resolve(file, index))] : [],
  );
}

/** The modules that these files replace with a factory, and whose real code they never ask for. */
export function replacedBy({ program }: View, files: readonly string[]): Set<string> {
  const replaced = new Set<string>();
  const wanted = new Set<string>();
  for (const file of files) {
    program.module(file)?.facts.requests.forEach((request, index) => {
      if (!request.call) return;
      (request.replaces ? replaced : wanted).add(moduleName(request, program.resolve(file, index)));
    });
  }
  return new Set([...replaced].filter((module) => !wanted.has(module)));
}
