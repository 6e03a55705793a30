import { memoise } from '../../../model/memoise';
import type { Cause } from './explain';
import { type Graph, type Vertex, walkBack } from '../dependencies/graph';
import { LoadOrder, type MockReading, type Trace } from '../dependencies/load-order';
import { possibilities } from '../dependencies/mock-readings';
import { type Mocking, type Mocks, NO_MOCKS } from '../dependencies/mocks';
import type { Route } from '../dependencies/search';
import type { View } from '../dependencies/view';

/** The vertices that lead to some files, each with its first edge on the way. */
type Leads = ReturnType<typeof walkBack>;

/** Finds where a change alters which effects happen as modules load, their order, or what may throw on the way. */
export class OrderChanges {
  readonly head: LoadOrder;
  private readonly base: LoadOrder;
  /** What leads to a file whose change matters to any test. */
  private readonly suspects: Leads;
  /** What leads to a file whose change matters only under a mock of one of `sensitive`. */
  private readonly mockSuspects: Leads;
  private readonly sensitive = new Set<string>();
  /** The `entry` vertices that load a module on demand. */
  private readonly entriesOf = memoise((file: string): Vertex[] => {
    const load = this.graph.find({ kind: 'load', file });
    const leading = walkBack(load ? [load] : [], (link) => link.to.kind === 'load');
    return [...leading.keys()].filter(({ subject }) => subject.kind === 'entry');
  });
  private readonly leadsToEntryOf = memoise((file: string): Leads =>
    walkBack(this.entriesOf(file), () => true),
  );

  constructor(
    private readonly baseView: View,
    headView: View,
    private readonly graph: Graph,
    private readonly mocks: Mocks,
    mayDiffer: (file: string) => boolean,
  ) {
    this.base = new LoadOrder(baseView);
    this.head = new LoadOrder(headView);
    const differing = graph.vertices.filter(({ subject: { kind, file } }) => {
      if (kind !== 'load' || !mayDiffer(file) || !baseView.files.snapshot.files.has(file)) return false;
      return this.base.modules.digest(file, mocks.all) !== this.head.modules.digest(file, mocks.all);
    });
    const altered = differing.flatMap((vertex) => this.alteredBy(vertex));
    const alteredUnderMocks = differing.filter(({ subject }) => this.noteSensitive(subject.file));
    this.suspects = walkBack(altered, (link) => link.to.kind === 'load');
    this.mockSuspects = walkBack(alteredUnderMocks, (link) => link.to.kind === 'load');
  }

  /** The cause, if the roots that a vertex loads have other effects than before. */
  check(vertex: Vertex, roots: readonly string[]): { cause: Cause; route: Route } | undefined {
    if (!this.suspects.has(vertex) && !this.mockSuspects.has(vertex)) return undefined;
    const isSensitive = ({ mocked }: Mocking): boolean =>
      [...mocked].some((each) => this.sensitive.has(each));
    // A module that is loaded on demand is tried under the mocks of each test that may load it.
    const mockings = this.mocks
      .around(vertex)
      .filter((each) => this.suspects.has(vertex) || isSensitive(each));
    const difference = this.differenceUnder(vertex, roots, mockings.flatMap(possibilities));
    if (!difference) return undefined;
    const leads = this.suspects.has(vertex) ? this.suspects : this.mockSuspects;
    const route = [];
    for (let edge = leads.get(vertex); edge; edge = leads.get(edge.to)) route.push(edge);
    const { file } = (route.at(-1)?.to ?? vertex).subject;
    const step = { file, line: 1, note: `its imports changed: ${difference}` };
    return {
      cause: { kind: 'loads', message: `loads ${file}, whose imports have other effects`, step },
      route,
    };
  }

  /** The files that loading a file brings in, and did not in the base. */
  newlyLoadedBy(file: string): string[] {
    const existed = this.baseView.files.snapshot.files.has(file);
    if (!existed || this.base.modules.importedFiles(file) === this.head.modules.importedFiles(file))
      return [];
    const gained = this.traces([file], NO_MOCKS).flatMap(([before, after]) =>
      [...after.loaded].filter((each) => !before.loaded.has(each)),
    );
    return [...new Set(gained)];
  }

  /** The modules whose loading may go differently because a file has changed. */
  private alteredBy(load: Vertex): Vertex[] {
    const traces = this.traces([load.subject.file], NO_MOCKS);
    // No import need lead from a test to the file, if another module requires it in the middle of a cycle.
    const requirers = new Set(traces.flat().flatMap((trace) => trace.requirers));
    const requiring = [...requirers].flatMap((file) => this.graph.find({ kind: 'load', file }) ?? []);
    const isAltered = traces.some(
      ([before, after]) =>
        before.cyclic ||
        after.cyclic ||
        differenceOf(before, after) ||
        `${[...before.observers]}` !== `${[...after.observers]}` ||
        `${before.oneWay}` !== `${after.oneWay}`,
    );
    return isAltered || requirers.size > 0 ? [load, ...requiring] : [];
  }

  /** Adds the mocks under which the change to a file may matter. Says whether there are any. */
  private noteSensitive(file: string): boolean {
    const { all } = this.mocks;
    if (all.size === 0) return false;
    const traces = this.traces([file], { ...NO_MOCKS, mocked: all, copied: all });
    const isRiskier = traces.some(
      ([before, after]) => newRisk(before, after) ?? tangleDifference(before, after),
    );
    if (!isRiskier && this.base.modules.importedFiles(file) === this.head.modules.importedFiles(file))
      return false;
    // An import that goes round a mocked module loads what the mock kept out.
    const loaded = new Set(traces.flat().flatMap((trace) => [...trace.loaded]));
    const sensitive = [...all].filter((module) => isRiskier || loaded.has(module));
    for (const module of sensitive) this.sensitive.add(module);
    return sensitive.length > 0;
  }

  private differenceUnder(
    vertex: Vertex,
    roots: readonly string[],
    mockings: readonly MockReading[],
  ): string | undefined {
    for (const mocking of mockings) {
      const traces = this.traces(roots, mocking);
      const difference = traces
        .map(
          ([before, after]) => differenceOf(before, after) ?? this.firstLoadDifference(vertex, before, after),
        )
        .find(Boolean);
      if (difference) return difference;
    }
    return undefined;
  }

  /** To import a module without effects, or to stop, decides whether a later load of it is the first. */
  private firstLoadDifference(vertex: Vertex, before: Trace, after: Trace): string | undefined {
    const onlyIn = (trace: Trace, other: Trace): string[] =>
      [...trace.observers.keys(), ...trace.oneWay].filter((file) => !other.loaded.has(file));
    const isLoadedLater = (file: string): boolean =>
      vertex.subject.kind === 'entry'
        ? this.entriesOf(file).some((entry) => entry !== vertex)
        : this.leadsToEntryOf(file).has(vertex);
    const moved = [...onlyIn(before, after), ...onlyIn(after, before)].find(isLoadedLater);
    return moved && `${moved} is first loaded at another time`;
  }

  private traces(roots: readonly string[], mocking: MockReading): [Trace, Trace][] {
    const inHead = this.head.traces(roots, mocking);
    return this.base.traces(roots, mocking).map((before, place) => [before, inHead[place] ?? before]);
  }
}

function differenceOf(before: Trace, after: Trace): string | undefined {
  const moved = [...after.observers].find(([file, place]) => (before.observers.get(file) ?? place) !== place);
  return (
    effectDifference(before, after) ??
    newRisk(before, after) ??
    tangleDifference(before, after) ??
    (moved && `${moved[0]} reads shared state at another time`)
  );
}

function tangleDifference(before: Trace, after: Trace): string | undefined {
  const isSame = before.tangles.join() === after.tangles.join();
  return isSame ? undefined : 'a cycle through a mocked module changed';
}

function newRisk(before: Trace, after: Trace): string | undefined {
  for (const [key, note] of after.risks) if (!before.risks.has(key)) return note;
  return undefined;
}

function effectDifference({ effects: before }: Trace, { effects: after }: Trace): string | undefined {
  if (before.length === after.length && before.every((effect, index) => effect === after[index]))
    return undefined;
  const [was, is] = [new Set(before), new Set(after)];
  const added = after.find((effect) => !was.has(effect));
  const removed = before.find((effect) => !is.has(effect));
  if (added) return `now loads ${added}`;
  return removed ? `no longer loads ${removed}` : 'effects happen in another order';
}
