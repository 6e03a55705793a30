import type { SelectRequest } from '../../../model/language';
import type { Reason } from '../../../model/selection';
import type { Changes } from './changes';
import { codeCause } from './code-changes';
import { describe } from './describe';
import { type Cause, explain } from './explain';
import { Graph, type Vertex, walkBack } from './graph';
import { OrderChanges } from './order-changes';
import { searchFor, writtenIn } from './search';
import { type Reach, symbolOf } from './subject';
import { coverChecks } from './type-checks';
import type { View } from './view';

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
}

const REACHES: readonly Reach[] = ['anything', 'unimported', 'data', 'styles'];

/** Selects for each group of suites that share a graph. Gives the symbols that changed. */
export function selectGroups(groups: readonly Group[], evidence: Evidence): string[] {
  const explored = groups.map((group) => explore(group, evidence));
  const isWritten = writtenIn(explored.map(({ graph }) => graph));
  return groups.flatMap((group, index) => selectGroup(group, explored[index]!, evidence, isWritten));
}

interface Explored {
  readonly graph: Graph;
  /** For each suite, the tests that may lead to a change. */
  readonly roots: readonly (readonly Vertex[])[];
  /** The type check of each file that a test compiles. */
  readonly checks: readonly Vertex[];
}

function explore({ suites, head, suspects }: Group, { changes, globalTypes }: Evidence): Explored {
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
  return { graph, roots, checks };
}

function selectGroup(
  { suites, base, head, selected }: Group,
  { graph, roots, checks }: Explored,
  { changes, mayDiffer, globalTypes }: Evidence,
  isWritten: (name: string) => boolean,
): string[] {
  const plain = suites.map(({ suite }) => suite);
  const order = new OrderChanges(base, head, graph, mayDiffer);
  const causes = new Map<Vertex, Cause>();
  for (const vertex of graph.vertices) {
    const { kind, file } = vertex.subject;
    const cause =
      changes.causeOf(vertex.subject) ??
      (mayDiffer(file) ? codeCause(vertex, base, plain, changes) : undefined) ??
      (kind === 'entry' ? order.check(vertex, [file])?.cause : kind === 'check' ? globalTypes : undefined);
    if (cause) causes.set(vertex, cause);
  }
  const search = searchFor(causes.keys(), isWritten);
  const reasonOf = (root: Vertex): Reason | undefined => {
    const route = search(root);
    return route && explain(route, causes.get(route.at(-1)?.to ?? root)!);
  };
  const unknowns = REACHES.flatMap((reach) => {
    const vertex = graph.find({ kind: 'unknown', file: '', name: reach });
    let search: ReturnType<typeof searchFor> | undefined;
    return vertex
      ? [{ reach, routeFrom: (root: Vertex) => (search ??= searchFor([vertex], isWritten))(root) }]
      : [];
  });
  const dirty = new Map(
    checks.flatMap((check) =>
      [reasonOf(check)].flatMap((reason) => (reason ? [[check.subject.file, reason] as const] : [])),
    ),
  );

  suites.forEach(({ project, suite }, index) => {
    const doubts = unknowns.map((each) => ({ ...each, cause: changes.unknownCause(each.reach, project) }));
    const judge = (root: Vertex): Reason | undefined => {
      const reason = reasonOf(root);
      const reordered = reason ? undefined : order.check(root, [...suite.setupFiles, root.subject.file]);
      if (reason || reordered) return reason ?? explain(reordered!.route, reordered!.cause);
      for (const { cause, routeFrom } of doubts) {
        const route = cause && routeFrom(root);
        if (route) return explain(route, cause);
      }
      return undefined;
    };
    for (const root of roots[index]!) {
      const reason = selected[index]!.get(root.subject.file) ?? judge(root);
      if (reason) selected[index]!.set(root.subject.file, reason);
    }
    if (suite.modules!.typeChecks !== 'loaded-files' || dirty.size === 0) return;
    coverChecks(suite, selected[index]!, dirty, order.head, (file) => {
      const loaders = walkBack([graph.find({ kind: 'load', file })!], () => true);
      return roots[index]!.filter((root) => loaders.has(root)).map(({ subject }) => subject.file);
    });
  });
  return [...causes.keys()].flatMap(({ subject }) =>
    subject.kind === 'type' ? [] : (symbolOf(subject) ?? []),
  );
}
