import type { Cause } from './explain';
import { type Graph, type Vertex, walkBack } from './graph';
import { LoadOrder, type Reading, type Trace } from './load-order';
import type { Route } from './search';
import type { View } from './view';

const NO_MOCKS: ReadonlySet<string> = new Set();

/** Finds where a change to imports alters which effects happen as modules load, or their order. */
export class OrderChanges {
  readonly head: LoadOrder;
  private readonly base: LoadOrder;
  /** The vertices that lead to a file whose imports matter, each with its first edge on the way. */
  private readonly suspects: ReturnType<typeof walkBack>;

  constructor(base: View, head: View, graph: Graph, mayDiffer: (file: string) => boolean) {
    this.base = new LoadOrder(base);
    this.head = new LoadOrder(head);
    const altered = graph.vertices.filter(({ subject: { kind, file } }) => {
      if (kind !== 'load' || !mayDiffer(file) || !base.files.snapshot.files.has(file)) return false;
      if (this.base.digest(file) === this.head.digest(file)) return false;
      return this.traces([file], NO_MOCKS).some(
        ([before, after]) =>
          before.cyclic ||
          after.cyclic ||
          differenceOf(before, after) ||
          `${[...before.observers]}` !== `${[...after.observers]}`,
      );
    });
    this.suspects = walkBack(altered, (link) => link.to.kind === 'load');
  }

  /** The cause, if the roots that a vertex loads have other effects than before. */
  check(vertex: Vertex, roots: readonly string[]): { cause: Cause; route: Route } | undefined {
    if (!this.suspects.has(vertex)) return undefined;
    const mocked = this.head.mockedBy(roots);
    const traces = [...this.traces(roots, NO_MOCKS), ...(mocked.size > 0 ? this.traces(roots, mocked) : [])];
    const difference = traces.map(([before, after]) => differenceOf(before, after)).find(Boolean);
    if (!difference) return undefined;
    const route = [];
    for (let edge = this.suspects.get(vertex); edge; edge = this.suspects.get(edge.to)) route.push(edge);
    const { file } = route.at(-1)!.to.subject;
    const step = { file, line: 1, note: `its imports changed: ${difference}` };
    return {
      cause: { kind: 'loads', message: `loads ${file}, whose imports have other effects`, step },
      route,
    };
  }

  private traces(roots: readonly string[], mocked: Reading['mocked']): [Trace, Trace][] {
    return [false, true].map((elides) => [
      this.base.trace(roots, { elides, mocked }),
      this.head.trace(roots, { elides, mocked }),
    ]);
  }
}

function differenceOf(before: Trace, after: Trace): string | undefined {
  const moved = [...after.observers].find(([file, place]) => (before.observers.get(file) ?? place) !== place);
  return effectDifference(before, after) ?? (moved && `${moved[0]} reads shared state at another time`);
}

function effectDifference({ effects: before }: Trace, { effects: after }: Trace): string | undefined {
  if (before.length === after.length && before.every((effect, index) => effect === after[index]))
    return undefined;
  const [was, is] = [new Set(before), new Set(after)];
  const added = after.find((effect) => !was.has(effect));
  const removed = before.find((effect) => !is.has(effect));
  return added
    ? `now loads ${added}`
    : removed
      ? `no longer loads ${removed}`
      : 'effects happen in another order';
}
