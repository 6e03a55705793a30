import { describe } from '../dependencies/describe';
import { Graph, type Vertex } from '../dependencies/graph';
import { Mocks } from '../dependencies/mocks';
import { linkReplacedWrappers } from '../dependencies/replaced-wrappers';
import { modulesOf } from '../dependencies/suite-groups';
import type { Changes } from './changes';
import type { Cause } from './explain';
import type { Group, NumberedSuite } from './groups';
import { OrderChanges } from './order-changes';

/** What is known of the change before any graph is built. */
export interface ChangeSummary {
  readonly changes: Changes;
  /** Whether the subjects of a file may differ between the revisions. */
  mayDiffer(file: string): boolean;
  /** A change to global types, which any file may use. */
  readonly globalTypes: Cause | undefined;
  /** By name, the members of the ambient `const enum`s that changed. */
  readonly enumMembers: ReadonlyMap<string, Cause>;
}

export interface ExploredSuite extends NumberedSuite {
  /** The vertices of its tests that may lead to a change. */
  readonly roots: readonly Vertex[];
}

export interface ExploredGroup extends Group {
  readonly suites: readonly ExploredSuite[];
  readonly graph: Graph;
  readonly mocks: Mocks;
  readonly order: OrderChanges;
  /** The type check of each file that a test compiles. */
  readonly checks: readonly Vertex[];
}

/** Builds the head's graph from the tests that may lead to a change. `suspects` are the files that may. */
export function explore(
  group: Group,
  suspects: ReadonlySet<string>,
  { changes, globalTypes, mayDiffer }: ChangeSummary,
): ExploredGroup {
  const { base, head } = group;
  const settings = group.suites.map(({ suite }) => suite);
  const graph = new Graph((subject) => describe(head, settings, subject));
  const suites = group.suites.map((each, place) => {
    const { project, suite } = each;
    const typeTests = new Set(modulesOf(suite).typeTests);
    const sharesSuspect = [...suite.setupFiles, ...suite.toolModules].some((file) => suspects.has(file));
    const concernsAll = sharesSuspect || globalTypes || changes.unknownCause('unimported', project);
    const roots = suite.tests
      .filter((file) => concernsAll || suspects.has(file))
      .map((file) =>
        graph.explore(
          typeTests.has(file) ? { kind: 'check', file } : { kind: 'test', file, name: `${place}` },
        ),
      );
    return { ...each, roots };
  });
  const mocks = new Mocks(head, graph);
  linkReplacedWrappers(head, graph, mocks);
  const compiled = settings.some((suite) => modulesOf(suite).typeChecks === 'loaded-files')
    ? graph.vertices.filter(({ subject }) => subject.kind === 'load' && /\.[cm]?tsx?$/.test(subject.file))
    : [];
  const checks = compiled.map(({ subject }) => graph.explore({ kind: 'check', file: subject.file }));
  const order = new OrderChanges(base, head, graph, mocks, mayDiffer);
  return { ...group, suites, graph, mocks, order, checks };
}
