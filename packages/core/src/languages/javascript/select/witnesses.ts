import type { Loader, Loading } from '../../../model/loading';
import type { Suite } from '../../../model/test-target';
import type { Graph, Vertex } from '../dependencies/graph';
import { FIRMNESS, type Firmness, Loaders } from '../dependencies/loaders';
import { type Mocks, replacedBy } from '../dependencies/mocks';
import { searchFor } from '../dependencies/search';
import type { View } from '../dependencies/view';
import type { ChangeSummary, ExploredGroup } from './explore';
import { importsOf, type WantedLoad, wantedLoads } from './wanted-loads';

/** The suites that share a graph, as far as the choice of witnesses needs them. */
interface WitnessGroup {
  readonly head: View;
  readonly graph: Graph;
  readonly mocks: Mocks;
  readonly wanted: readonly WantedLoad[];
  readonly suites: readonly {
    readonly suite: Suite;
    readonly projectRoot: string;
    readonly tests: readonly { readonly root: Vertex; readonly loader: Loader }[];
  }[];
  /** Gives a test of whether a test's code can get to a vertex. */
  reaching(vertex: Vertex): (root: Vertex) => boolean;
}

/** The tests of one suite that may witness one file. */
interface Offer {
  /** Those that load the file if the compiler keeps the imports of this firmness. */
  eager(firmness: Firmness): Loading[];
  /** Those that may load it in any other manner. */
  lazy(): Loading[];
}

/** For each file that has to be loaded and each way of loading it, the tests among which a witness is chosen. */
export function loadingsOf(
  explored: readonly ExploredGroup[],
  summary: ChangeSummary,
  isWritten: (name: string) => boolean,
): Loading[] {
  const groups = explored.map((group) => asWitnessGroup(group, summary, isWritten));
  const offers = new Map<string, Offer[]>();
  for (const group of groups.filter(({ wanted }) => wanted.length > 0)) {
    const loaders = new Loaders(group.head, group.graph);
    for (const wanted of group.wanted) {
      for (const [key, offer] of offersOf(group, loaders, wanted))
        offers.set(key, [...(offers.get(key) ?? []), offer]);
    }
  }
  return [...offers.values()].flatMap((alike) => {
    const sure = alike.flatMap((offer) => offer.eager('kept'));
    if (sure.length > 0) return sure;
    // Tests that compile alike keep or drop an import alike, so one of each firmness is as good as all.
    return alike.flatMap((offer) => [
      ...offer.eager('usually-kept'),
      ...offer.eager('seldom-kept'),
      ...offer.lazy(),
    ]);
  });
}

function asWitnessGroup(
  group: ExploredGroup,
  { changes, mayDiffer }: ChangeSummary,
  isWritten: (name: string) => boolean,
): WitnessGroup {
  const { head, graph, mocks } = group;
  const suites = group.suites.map(({ project, target, suite, roots, index }) => ({
    suite,
    projectRoot: project.root,
    tests: roots
      .filter(({ subject }) => subject.kind === 'test')
      .map((root) => ({ root, loader: { test: root.subject.file, target, suite: index } })),
  }));
  const reaching = (vertex: Vertex): ((root: Vertex) => boolean) => {
    const search = searchFor([vertex], isWritten);
    return (root) => search(root) !== undefined;
  };
  // An edited test runs anyway, and loads all that it newly imports.
  const tests = new Set(suites.flatMap(({ suite }) => suite.tests));
  const isEditedTest = (file: string): boolean => tests.has(file) && changes.byPath.has(file);
  const wanted = wantedLoads(group, changes, (file) => mayDiffer(file) && !isEditedTest(file));
  return { head, graph, mocks, suites, reaching, wanted };
}

function offersOf(group: WitnessGroup, loaders: Loaders, wanted: WantedLoad): [key: string, offer: Offer][] {
  const { head, graph, mocks } = group;
  const { file, through, why } = wanted;
  const [vertex, throughVertex] = [file, through].map((each) => graph.find({ kind: 'load', file: each }));
  if (!vertex || !throughVertex) return [];
  const isAsked = file === through ? () => true : group.reaching(throughVertex);
  const leading = new Map<Firmness, Set<string>>();
  const loads = (roots: readonly string[], firmness: Firmness, mocked: ReadonlySet<string>): boolean => {
    const unmocked = leading.get(firmness) ?? loaders.leadingTo(file, firmness);
    leading.set(firmness, unmocked);
    if (!roots.some((root) => unmocked.has(root))) return false;
    if (![...mocked].some((module) => unmocked.has(module))) return true;
    const despiteMocks = loaders.leadingTo(file, firmness, mocked);
    return roots.some((root) => despiteMocks.has(root));
  };

  return group.suites.flatMap(({ suite, projectRoot, tests }): [string, Offer][] => {
    const [first] = tests;
    if (!first) return [];
    const way = wayOf(head, suite, file);
    const isNear = through.startsWith(`${projectRoot}/`);
    const rootsOf = ({ test }: Loader): string[] => [...suite.toolModules, ...suite.setupFiles, test];
    const firmnessFor = (root: Vertex, loader: Loader, least: Firmness): Firmness | undefined =>
      FIRMNESS.slice(0, FIRMNESS.indexOf(least) + 1).find((each) =>
        loads(rootsOf(loader), each, mocks.of(root)),
      );
    const offer: Offer = {
      eager: (firmness) =>
        tests
          .filter(({ root, loader }) => firmnessFor(root, loader, firmness) === firmness && isAsked(root))
          .map(({ root, loader }) => {
            const mockedImports = wanted.imports.filter((module) => mocks.of(root).has(module));
            const exactWay = [way, firmness, ...new Set(mockedImports.sort())].join('\0');
            return { file, why, way: exactWay, certain: true, loader: { ...loader, isNear } };
          }),
      lazy() {
        const mayLoad = group.reaching(vertex);
        return tests
          .filter(
            ({ root, loader }) => mayLoad(root) && isAsked(root) && !firmnessFor(root, loader, 'seldom-kept'),
          )
          .filter(({ loader }) => !loaders.isCutOff(rootsOf(loader), file, replacedBy(head, rootsOf(loader))))
          .map(({ loader }) => ({ file, why, way, certain: false, loader }));
      },
    };
    return [[[file, through, way, first.loader.target.target].join('\0'), offer]];
  });
}

/** The compiler that a suite applies to a file, the module system, and what the file's imports resolve to. */
function wayOf(view: View, { modules }: Suite, file: string): string {
  const transform = modules?.transforms?.find(({ pattern }) => new RegExp(pattern).test(`<root>/${file}`));
  const { nativeModules, resolution } = view.settings;
  return JSON.stringify([
    transform?.digest,
    nativeModules,
    // Vite compiles a file for a browser's environment in another way than for a server's.
    resolution.importsAreRequires || resolution.conditions,
    importsOf(view, file),
  ]);
}
