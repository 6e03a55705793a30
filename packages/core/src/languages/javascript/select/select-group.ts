import type { SelectRequest } from '../../../model/language';
import type { Reason } from '../../../model/selection';
import { addWitnesses } from '../../../select/witnesses';
import type { Changes } from './changes';
import { codeCause } from './code-changes';
import { enumCause } from './const-enums';
import { describe } from './describe';
import { Doubts } from './doubts';
import { type Cause, explain } from './explain';
import { Graph, type Vertex, walkBack } from './graph';
import { Mocks } from './mocks';
import { OrderChanges } from './order-changes';
import { searchFor, writtenIn } from './search';
import { symbolOf } from './subject';
import { coverChecks } from './type-checks';
import type { View } from './view';
import { wantedLoads } from './wanted-loads';
import { loadingsOf, type WitnessGroup } from './witnesses';

export interface Group {
  readonly suites: SelectRequest['suites'];
  readonly base: View;
  readonly head: View;
  /** The files that may lead to a change. */
  readonly suspects: ReadonlySet<string>;
  /** What each suite has selected so far. */
  readonly selected: readonly Map<string, Reason>[];
}

export interface Evidence {
  readonly changes: Changes;
  /** Whether the subjects of a file may differ between the revisions. */
  mayDiffer(file: string): boolean;
  /** A change to global types, which any file may use. */
  readonly globalTypes: Cause | undefined;
  /** By name, the members of the ambient `const enum`s that changed. */
  readonly enumMembers: ReadonlyMap<string, Cause>;
}

/** Selects for each group of suites that share a graph. Gives the symbols that changed. */
export function selectGroups(groups: readonly Group[], evidence: Evidence): string[] {
  const explored = groups.map((group) => explore(group, evidence));
  groups[0]?.head.libraries.save();
  const isWritten = writtenIn(explored.map(({ graph }) => graph));
  const symbols = explored.flatMap((each) => selectGroup(each, evidence, isWritten));
  // Witnesses come last, since a test that any group selects anyway serves as one.
  addWitnesses(loadingsOf(explored.map((each) => asWitnessGroup(each, evidence, isWritten))));
  return symbols;
}

interface Explored extends Group {
  readonly graph: Graph;
  readonly mocks: Mocks;
  readonly order: OrderChanges;
  /** For each suite, the tests that may lead to a change. */
  readonly roots: readonly (readonly Vertex[])[];
  /** The type check of each file that a test compiles. */
  readonly checks: readonly Vertex[];
}

function explore(group: Group, { changes, globalTypes, mayDiffer }: Evidence): Explored {
  const { suites, base, head, suspects } = group;
  const plain = suites.map(({ suite }) => suite);
  const graph = new Graph((subject) => describe(head, plain, subject));
  const roots = suites.map(({ project, suite }, index) => {
    const typeTests = new Set(suite.modules!.typeTests);
    const shared = [...suite.setupFiles, ...suite.toolModules].some((file) => suspects.has(file));
    const all = shared || globalTypes || changes.unknownCause('unimported', project);
    return suite.tests
      .filter((file) => all || suspects.has(file))
      .map((file) =>
        graph.explore(
          typeTests.has(file) ? { kind: 'check', file } : { kind: 'test', file, name: `${index}` },
        ),
      );
  });
  const compiled = plain.some((suite) => suite.modules!.typeChecks === 'loaded-files')
    ? graph.vertices.filter(({ subject }) => subject.kind === 'load' && /\.[cm]?tsx?$/.test(subject.file))
    : [];
  const checks = compiled.map(({ subject }) => graph.explore({ kind: 'check', file: subject.file }));
  const mocks = new Mocks(head, graph);
  const order = new OrderChanges(base, head, graph, mocks, mayDiffer);
  return { ...group, graph, mocks, order, roots, checks };
}

function asWitnessGroup(
  explored: Explored,
  { changes, mayDiffer }: Evidence,
  isWritten: (name: string) => boolean,
): WitnessGroup {
  const { head, graph, mocks, roots, selected } = explored;
  const suites = explored.suites.map(({ project, target, suite }, index) => ({
    suite,
    projectRoot: project.root,
    tests: roots[index]!.filter(({ subject }) => subject.kind === 'test').map((root) => ({
      root,
      loader: { test: root.subject.file, target, selected: selected[index]! },
    })),
  }));
  const reaching = (vertex: Vertex): ((root: Vertex) => boolean) => {
    const search = searchFor([vertex], isWritten);
    return (root) => search(root) !== undefined;
  };
  // An edited test runs anyway, and loads all that it newly imports.
  const tests = new Set(suites.flatMap(({ suite }) => suite.tests));
  const wanted = wantedLoads(
    explored,
    changes,
    (file) => mayDiffer(file) && !(tests.has(file) && changes.byPath.has(file)),
  );
  return { head, graph, mocks, suites, reaching, wanted };
}

function selectGroup(
  { suites, base, head, selected, graph, mocks, order, roots, checks }: Explored,
  { changes, mayDiffer, globalTypes, enumMembers }: Evidence,
  isWritten: (name: string) => boolean,
): string[] {
  const plain = suites.map(({ suite }) => suite);
  const causes = new Map<Vertex, Cause>();
  for (const vertex of graph.vertices) {
    const { kind, file } = vertex.subject;
    const cause =
      changes.causeOf(vertex.subject) ??
      (mayDiffer(file) ? codeCause(vertex, base, plain, changes) : undefined) ??
      enumCause(vertex, enumMembers) ??
      (kind === 'entry' ? order.check(vertex, [file])?.cause : kind === 'check' ? globalTypes : undefined);
    if (cause) causes.set(vertex, cause);
  }
  const search = searchFor(causes.keys(), isWritten);
  const reasonOf = (root: Vertex): Reason | undefined => {
    const route = search(root);
    return route && explain(route, causes.get(route.at(-1)?.to ?? root)!);
  };
  const doubts = new Doubts(graph, { base, head }, changes, isWritten);
  const dirty = new Map(
    checks.flatMap((check) =>
      [reasonOf(check)].flatMap((reason) => (reason ? [[check.subject.file, reason] as const] : [])),
    ),
  );

  suites.forEach(({ project, suite }, index) => {
    const judge = (root: Vertex): Reason | undefined => {
      const reason = reasonOf(root);
      const reordered = reason ? undefined : order.check(root, [...suite.setupFiles, root.subject.file]);
      if (reason || reordered) return reason ?? explain(reordered!.route, reordered!.cause);
      return doubts.reasonFor(root, project, suite);
    };
    for (const root of roots[index]!) {
      const reason = selected[index]!.get(root.subject.file) ?? judge(root);
      if (reason) selected[index]!.set(root.subject.file, reason);
    }
    if (suite.modules!.typeChecks !== 'loaded-files' || dirty.size === 0) return;
    const surelyLoadedBy = (file: string): Iterable<string> => {
      const root = graph.find({ kind: 'test', file, name: `${index}` });
      if (!root) return [];
      const reading = { elides: true, replaced: mocks.of(root), mocked: new Set<string>() };
      return order.head.trace([...suite.setupFiles, file], reading).loaded;
    };
    coverChecks(suite, selected[index]!, dirty, surelyLoadedBy, (file) => {
      const loaders = walkBack([graph.find({ kind: 'load', file })!], () => true);
      return roots[index]!.filter((root) => loaders.has(root)).map(({ subject }) => subject.file);
    });
  });
  return [...causes.keys()].flatMap(({ subject }) =>
    subject.kind === 'type' ? [] : (symbolOf(subject) ?? []),
  );
}
