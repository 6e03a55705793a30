import { moduleName } from '../exports/route';
import type { Request } from '../facts/model';
import { type Graph, type Vertex, walkBack } from './graph';
import { meaningOf, type View } from './view';

/** The mocks of one test. */
export interface Mocking {
  /** The modules that may lack a name, or give something else for it. */
  readonly mocked: ReadonlySet<string>;
  /** Those of them that are not loaded, because a factory stands for them. */
  readonly replaced: ReadonlySet<string>;
  /** Those whose factory may throw if it runs too early. */
  readonly fragile?: ReadonlySet<string> | undefined;
}

export const NO_MOCKS: Mocking = { mocked: new Set(), replaced: new Set() };

/** Which modules each test may mock: in its own file, in a setup file, or in any helper that it loads. */
export class Mocks {
  /** The modules that any test of the graph may mock. */
  readonly all = new Set<string>();
  private readonly mockers = new Map<Vertex, string[]>();
  private byTest: Map<Vertex, Mocking> | undefined;

  constructor(
    private readonly view: View,
    graph: Graph,
  ) {
    for (const vertex of graph.vertices) {
      const mocked = vertex.subject.kind === 'load' ? mockedIn(view, vertex.subject.file) : [];
      if (mocked.length > 0) this.mockers.set(vertex, mocked);
      for (const module of mocked) this.all.add(module);
    }
  }

  of(test: Vertex): ReadonlySet<string> {
    return this.mockingOf(test).mocked;
  }

  /** The files that mock a module, for any test. */
  filesMocking(module: string): string[] {
    return [...this.mockers]
      .filter(([, mocked]) => mocked.includes(module))
      .map(([{ subject }]) => subject.file);
  }

  /** The mocks of each test that leads to a vertex, without repeats. */
  around(vertex: Vertex): Mocking[] {
    if (this.all.size === 0) return [NO_MOCKS];
    const mockings = testsOf(vertex).map((test) => this.mockingOf(test));
    const keyOf = ({ mocked, replaced, fragile = new Set() }: Mocking): string =>
      JSON.stringify([[...mocked], [...replaced], [...fragile]]);
    return [...new Map(mockings.map((mocking) => [keyOf(mocking), mocking])).values()];
  }

  private mockingOf(test: Vertex): Mocking {
    this.byTest ??= this.spread();
    return this.byTest.get(test) ?? NO_MOCKS;
  }

  private spread(): Map<Vertex, Mocking> {
    const mockersOf = new Map<Vertex, Vertex[]>();
    for (const mocker of this.mockers.keys()) {
      for (const test of testsOf(mocker)) mockersOf.set(test, [...(mockersOf.get(test) ?? []), mocker]);
    }
    const byTest = new Map<Vertex, Mocking>();
    for (const [test, mockers] of mockersOf) {
      const files = mockers.map(({ subject }) => subject.file);
      byTest.set(test, mockingBy(this.view, files));
    }
    return byTest;
  }
}

/** The mocks of a test that loads these files. */
export function mockingBy(view: View, loaded: readonly string[]): Mocking {
  const files = loaded.filter((file) => mockedIn(view, file).length > 0);
  const mocked = new Set(files.flatMap((file) => mockedIn(view, file)));
  const fragile = new Set(
    files.flatMap((file) => mockedIn(view, file, (request) => request.fragile === true)),
  );
  return { mocked, replaced: replacedBy(view, files), fragile };
}

export function testsOf(vertex: Vertex): Vertex[] {
  return [...walkBack([vertex], () => true).keys()].filter(({ subject }) => subject.kind === 'test');
}

function mockedIn(view: View, file: string, counts: (request: Request) => boolean = () => true): string[] {
  const requests = view.program.module(file)?.facts.requests ?? [];
  return requests.flatMap((request, index) =>
    meaningOf(view, request) === 'mock' && counts(request)
      ? [moduleName(request, view.program.resolve(file, index))]
      : [],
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
