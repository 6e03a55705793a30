import { digestOf } from '../../../model/digest';
import { once } from '../../../model/memoise';
import type { Snapshot } from '../../../model/snapshot';
import type { Suite } from '../../../model/test-target';
import type { Workspace } from '../../../model/workspace';
import { type PackagePrinter, packagePrinter } from '../../../packages/prints';
import type { Body } from '../facts/model';
import { Libraries } from '../libraries/libraries';
import { createResolvers, diskOf } from '../resolve/resolver';
import { describe } from './describe';
import { Graph, type Vertex } from './graph';
import { stubsOfSetup } from './library-stubs';
import { COMPILERS, LoadOrder } from './load-order';
import { possibilities } from './mock-readings';
import { Mocks } from './mocks';
import { PathIndex } from './path-index';
import { linkReplacedWrappers } from './replaced-wrappers';
import { openRevision } from './revision';
import { keyOf, signatureOf, type Subject } from './subject';
import { groupSuites, modulesOf } from './suite-groups';
import { type ResolvedSuite, resolveTools, toolRequestsOf, withTools } from './tools';
import { unimportedInputs } from './unimported-inputs';
import { unitOf, type View } from './view';
import { walkForward } from './walk-forward';

/**
 * All that one test file can depend on in one revision. If it has no doubts, and is the same in another revision, the
 * test gives the same result there, provided that its files still load and that nothing selects its whole target.
 */
export interface Footprint {
  /** Sorted by subject. */
  readonly prints: readonly PrintedSubject[];
  /** A print of the order in which effects happen as modules load, under each reading of the test's mocks. */
  readonly order: string;
  readonly doubts: readonly Doubt[];
}

export interface PrintedSubject {
  readonly subject: Subject;
  readonly print: string;
  /** For code: its functions, each with a span and prints of its own. */
  readonly bodies?: readonly Body[] | undefined;
}

/** A way in which the test may depend on something that has no print. */
export interface Doubt {
  readonly file: string;
  readonly line?: number | undefined;
  readonly note: string;
}

/** Equal for footprints that differ only in where things stand in their files. */
export function digestOfFootprint({ prints, order, doubts }: Footprint): string {
  const printed = prints.map(({ subject, print }) => [keyOf(subject), print]);
  return digestOf([printed, order, doubts.map(({ file, note }) => [file, note])]);
}

/** Gives the footprint of any test of these suites. It needs no other revision, and no diff. */
export async function openFootprints(
  snapshot: Snapshot,
  workspace: Workspace,
  suites: readonly Suite[],
): Promise<(suite: Suite, test: string) => Footprint> {
  const workingTree = snapshot.commit === undefined ? snapshot : undefined;
  const resolvers = await createResolvers(snapshot, workspace, workingTree);
  const members = suites.map((given) => {
    const tools = resolveTools(resolvers, given, toolRequestsOf(given, snapshot));
    return { given, suite: withTools(given, tools) };
  });
  const revision = await openRevision(snapshot, {
    workspace,
    suites: members.map(({ suite }) => suite),
    watched: new PathIndex(() => snapshot.files.keys()),
    workingTree,
    libraries: new Libraries(snapshot, diskOf(snapshot)),
  });
  // Any file may declare something global, which no import leads to.
  await revision.facts.load(snapshot.files.keys());
  const printPackage = await packagePrinter(snapshot);

  const tracers = new Map<Suite, () => (test: string) => Footprint>();
  for (const group of groupSuites(members)) {
    const view = revision.viewUnder(group.settings);
    for (const { given, suite: plain } of group.members) {
      const suite = { ...plain, toolModules: [...plain.toolModules, ...stubsOfSetup(view, plain)] };
      tracers.set(
        given,
        once(() => tracerOf(view, suite, printPackage)),
      );
    }
  }
  return (suite, test) => {
    const trace = tracers.get(suite)?.();
    if (!trace) throw new Error(`The suite of ${test} is not among those that were opened.`);
    return trace(test);
  };
}

function tracerOf(
  view: View,
  suite: ResolvedSuite,
  printPackage: PackagePrinter,
): (test: string) => Footprint {
  const { typeTests, typeChecks } = modulesOf(suite);
  const graph = new Graph((subject) => describe(view, [suite], subject));
  const rootOf = (file: string): Vertex =>
    graph.explore(typeTests.includes(file) ? { kind: 'check', file } : { kind: 'test', file, name: '0' });
  suite.tests.forEach(rootOf);
  const mocks = new Mocks(view, graph);
  linkReplacedWrappers(view, graph, mocks);
  const loadOrder = new LoadOrder(view);
  const inputsOf = unimportedInputs(view, suite);
  // What other tests mention must not shape this one's footprint, so every method may be one that a library calls.
  const walkFrom = (root: Vertex) => [
    ...walkForward(
      root,
      () => false,
      () => false,
    ).reached,
  ];

  return (test) => {
    const root = rootOf(test);
    const running = walkFrom(root);
    const loaded = running
      .filter(({ subject }) => subject.kind === 'load')
      .map(({ subject }) => subject.file);
    const compiled = typeChecks === 'loaded-files' ? loaded.filter((file) => /\.[cm]?tsx?$/.test(file)) : [];
    const checking = compiled.flatMap((file) => walkFrom(graph.explore({ kind: 'check', file })));
    const inputs = inputsOf(test, running).map((subject) => graph.explore(subject));
    const vertices = [...new Set([...running, ...checking, ...inputs])];

    const printed = vertices
      .filter((vertex) => !isInert(vertex))
      .map((vertex) => ({
        subject: vertex.subject,
        print: printOf(vertex, view, printPackage),
        bodies: unitOf(view, vertex.subject)?.bodies,
      }));
    const onDemand = running
      .filter(({ subject }) => subject.kind === 'entry')
      .map(({ subject }) => [subject.file]);
    const readings = mocks.around(root).flatMap(possibilities);
    const traces = [[...suite.setupFiles, test], ...onDemand.sort()].flatMap((roots) =>
      readings.flatMap((mocking) =>
        COMPILERS.map((compiler) => loadOrder.trace(roots, { ...compiler, ...mocking })),
      ),
    );
    const unlocked = printed.filter(({ print }) => print === undefined).map(({ subject }) => subject);
    return {
      prints: printed
        .map((each) => ({ ...each, print: each.print ?? '' }))
        .sort((a, b) => (keyOf(a.subject) < keyOf(b.subject) ? -1 : 1)),
      order: digestOf(
        traces.map(({ effects, observers, risks, tangles, oneWay }) => [
          effects,
          [...observers],
          [...risks.keys()],
          tangles,
          oneWay,
        ]),
      ),
      doubts: [
        ...doubtsOfSuite(suite),
        ...vertices.flatMap(doubtsAt),
        ...unlocked.map(({ file, name }) => ({
          file,
          note: `loads ${name}, which no readable lockfile describes`,
        })),
      ],
    };
  };
}

/** A module that does nothing as it loads is left out, so that a barrel can gain one. Its imports count in the order. */
function isInert({ subject, description }: Vertex): boolean {
  return subject.kind === 'load' && signatureOf(description) === '';
}

function printOf(
  { subject, description }: Vertex,
  view: View,
  printPackage: PackagePrinter,
): string | undefined {
  const { kind, file, name = '' } = subject;
  if (kind === 'content') return view.files.snapshot.files.get(file)?.blob ?? 'absent';
  return kind === 'package' ? printPackage(file, name) : digestOf(signatureOf(description));
}

function doubtsAt({ subject, description }: Vertex): Doubt[] {
  return description.links.flatMap(({ to, line, note }) => {
    if (to.kind === 'generated') return { file: subject.file, line, note: `uses the generated ${to.file}` };
    return to.kind === 'unknown'
      ? { file: subject.file, line, note: note ?? 'reaches what is not known' }
      : [];
  });
}

function doubtsOfSuite({
  cwd,
  doubt,
  sharesGlobals,
  movesSnapshots,
  toolSources = [],
}: ResolvedSuite): Doubt[] {
  const notes = [
    doubt,
    sharesGlobals && `shares its global scope with other tests, through ${sharesGlobals}`,
    movesSnapshots && 'may have its snapshots anywhere',
    ...toolSources.map(({ file }) => `has a runner that uses the generated ${file}`),
  ];
  return notes.flatMap((note) => (note ? { file: cwd, note } : []));
}
