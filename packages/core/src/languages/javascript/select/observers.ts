import type { CheckerChoice } from '../../../model/language';
import type { Reason } from '../../../model/selection';
import { type Vertex, walkBack } from '../dependencies/graph';
import { searchFor } from '../dependencies/search';
import { symbolOf } from '../dependencies/subject';
import { modulesOf } from '../dependencies/suite-groups';
import { codeCause } from './code-changes';
import { enumCause } from './const-enums';
import { Doubts } from './doubts';
import { type Cause, explain } from './explain';
import type { ChangeSummary, ExploredGroup, ExploredSuite } from './explore';
import { observersOfInputs } from './suite-inputs';
import { typeCheckers } from './type-checks';

export interface GroupFindings {
  /** For each suite of the group, the tests that can observe the change. */
  readonly suites: readonly (ExploredSuite & {
    readonly observers: ReadonlyMap<string, Reason>;
    checkers(choice: CheckerChoice): ReadonlyMap<string, Reason>;
  })[];
  readonly changedSymbols: readonly string[];
}

/** Finds the vertices that differ from the base, and the tests that lead to them or to a doubt. */
export function findObservers(
  group: ExploredGroup,
  summary: ChangeSummary,
  isWritten: (name: string) => boolean,
): GroupFindings {
  const { graph, order, base, head } = group;
  const causes = causesIn(group, summary);
  const search = searchFor(causes.keys(), isWritten);
  const doubts = new Doubts(graph, { base, head }, summary.changes, isWritten);
  const changeReachedBy = (root: Vertex): Reason | undefined => {
    const route = search(root);
    const cause = route && causes.get(route.at(-1)?.to ?? root);
    return cause && explain(route, cause);
  };
  const reasonFor = (root: Vertex, { project, suite }: ExploredSuite): Reason | undefined => {
    const reached = changeReachedBy(root);
    if (reached) return reached;
    const reordered = order.check(root, [...suite.setupFiles, root.subject.file]);
    return reordered ? explain(reordered.route, reordered.cause) : doubts.reasonFor(root, project, suite);
  };
  const dirtyChecks = new Map<string, Reason>();
  for (const check of group.checks) {
    const reason = changeReachedBy(check);
    if (reason) dirtyChecks.set(check.subject.file, reason);
  }

  const suites = group.suites.map((each) => {
    const observers = observersOfInputs(each.project, each.suite, summary.changes);
    for (const root of each.roots) {
      const reason = observers.get(root.subject.file) ?? reasonFor(root, each);
      if (reason) observers.set(root.subject.file, reason);
    }
    return {
      ...each,
      observers,
      checkers: (choice: CheckerChoice) => checkersOf(group, each, choice, dirtyChecks),
    };
  });
  const changedCode = [...causes.keys()].filter(({ subject }) => subject.kind !== 'type');
  return { suites, changedSymbols: changedCode.flatMap(({ subject }) => symbolOf(subject) ?? []) };
}

function causesIn(
  { suites, base, graph, order }: ExploredGroup,
  { changes, mayDiffer, globalTypes, enumMembers }: ChangeSummary,
): Map<Vertex, Cause> {
  const settings = suites.map(({ suite }) => suite);
  const causes = new Map<Vertex, Cause>();
  for (const vertex of graph.vertices) {
    const { kind, file } = vertex.subject;
    const cause =
      changes.causeOf(vertex.subject) ??
      (mayDiffer(file) ? codeCause(vertex, base, settings, changes) : undefined) ??
      enumCause(vertex, enumMembers) ??
      (kind === 'entry' ? order.check(vertex, [file])?.cause : undefined) ??
      (kind === 'check' ? globalTypes : undefined);
    if (cause) causes.set(vertex, cause);
  }
  return causes;
}

function checkersOf(
  { graph, mocks, order }: ExploredGroup,
  { suite, roots }: ExploredSuite,
  choice: CheckerChoice,
  dirtyChecks: ReadonlyMap<string, Reason>,
): ReadonlyMap<string, Reason> {
  if (modulesOf(suite).typeChecks !== 'loaded-files' || dirtyChecks.size === 0) return new Map();
  const rootsByFile = new Map(roots.map((root) => [root.subject.file, root]));
  const surelyLoadedBy = (test: string): Iterable<string> => {
    const root = rootsByFile.get(test);
    if (root?.subject.kind !== 'test') return [];
    const reading = { elides: true, replaced: mocks.of(root), mocked: new Set<string>() };
    return order.head.trace([...suite.setupFiles, test], reading).loaded;
  };
  const loadersOf = (file: string): string[] => {
    const load = graph.find({ kind: 'load', file });
    const leading = walkBack(load ? [load] : [], () => true);
    return roots.filter((root) => leading.has(root)).map(({ subject }) => subject.file);
  };
  return typeCheckers(choice, dirtyChecks, surelyLoadedBy, loadersOf);
}
