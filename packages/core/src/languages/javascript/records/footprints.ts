import { digestOf } from '../../../model/digest';
import { memoise, memoiseByValue } from '../../../model/memoise';
import type { CodeReaderRequest, RecordedTest } from '../../../model/recorded-code';
import type { Suite } from '../../../model/test-target';
import { type Closure, loadClosure, type Neighbours } from '../dependencies/closure';
import { stubsOfSetup } from '../dependencies/library-stubs';
import { PathIndex } from '../dependencies/path-index';
import { isTestLibrary, openRevision } from '../dependencies/revision';
import type { Subject } from '../dependencies/subject';
import { groupSuites } from '../dependencies/suite-groups';
import { COMPILER_HELPERS, resolveTools, toolRequestsOf, withTools } from '../dependencies/tools';
import type { GraphSettings } from '../dependencies/view';
import type { Program } from '../exports/program';
import { Libraries } from '../libraries/libraries';
import { createResolvers, diskOf } from '../resolve/resolver';
import { EXPOSED, PrunedWalk, type Ran } from './walk';

/** The footprint of a test, as far as it ran. */
export interface RunFootprint {
  readonly digest: string;
  /** All that the imports of the loaded files lead to. */
  readonly imported: ReadonlySet<string>;
  /** The part of that which the test's own file and its setup lead to, and no request that the graph cannot follow. */
  readonly expected: ReadonlySet<string>;
  /** The files that count by their bytes. The modules that the runner calls outside the tests are among them. */
  readonly contents: readonly string[];
  readonly packages: readonly string[];
  readonly generated: readonly string[];
  readonly mentions: ReadonlySet<string>;
  readonly readsStacks: boolean;
}

export interface RunFootprints {
  of(test: RecordedTest, ran: Ran): Promise<RunFootprint>;
  /** The modules under a suite's settings, with the facts of all that these files lead to. */
  programOf(suite: Suite, files: Iterable<string>): Promise<{ program: Program; closure: Closure }>;
}

/** An answer depends on its test's suites alone, and never on which other tests were asked about. */
export async function openRunFootprints({
  workingTree,
  workspace,
}: CodeReaderRequest): Promise<RunFootprints> {
  const resolvers = await createResolvers(workingTree, workspace, workingTree);
  const libraries = new Libraries(workingTree, diskOf(workingTree));
  const watched = new PathIndex(() => workingTree.files.keys());

  type Sharing = Pick<Suite, 'cwd' | 'packages'> & { readonly settings: GraphSettings };
  const graphFor = memoiseByValue(async ({ settings, ...suite }: Sharing) => {
    const revision = await openRevision(workingTree, {
      workspace,
      suites: [suite],
      watched,
      workingTree,
      libraries,
      pathsAreObserved: true,
    });
    const view = revision.viewUnder(settings);
    const known = new Map<string, Neighbours>();
    const closureOf = async (roots: Iterable<string>): Promise<Closure> => {
      const closure = await loadClosure(view, revision.facts, roots, (file) => known.get(file));
      for (const [file, neighbours] of closure) known.set(file, neighbours);
      return closure;
    };
    return { view, closureOf, walk: new PrunedWalk(view) };
  });

  const prepare = memoise(async (given: Suite) => {
    const suite = withTools(given, resolveTools(resolvers, given, toolRequestsOf(given, workingTree)));
    const [group] = groupSuites([{ suite }]);
    if (!group) throw new Error('A suite has no group.');
    const graph = await graphFor({
      cwd: '.',
      packages: suite.packages.filter(isTestLibrary),
      settings: group.settings,
    });
    const tools = await graph.closureOf([...suite.toolModules, ...stubsOfSetup(graph.view, suite)]);
    const packagesOfTools = [...tools.keys()].flatMap((file) =>
      (graph.view.program.module(file)?.facts.requests ?? []).flatMap((_, index) => {
        const resolution = graph.view.program.resolve(file, index);
        return resolution.kind === 'package' ? [resolution.name] : [];
      }),
    );
    return { ...graph, suite, tools: [...tools.keys()], packages: [...suite.packages, ...packagesOfTools] };
  });

  async function underSuite(test: string, given: Suite, ran: Ran): Promise<RunFootprint> {
    const { closureOf, walk, suite, tools, packages } = await prepare(given);
    const expected = await closureOf([...suite.setupFiles, test]);
    const loaded = [...ran.keys()];
    const imported = loaded.every((file) => expected.has(file))
      ? expected
      : await closureOf([...expected.keys(), ...loaded]);
    const importedByLoaded = new Set(loaded.flatMap((file) => imported.get(file)?.imported ?? []));
    const isRoot = (file: string): boolean => file === test || suite.setupFiles.includes(file);
    const isExposed = (file: string): boolean => ran.get(file)?.has(EXPOSED) === true;
    const entries = loaded.filter(
      (file) => !isRoot(file) && (isExposed(file) || !importedByLoaded.has(file)),
    );
    const fromEntries = await closureOf(entries);
    // Files that import each other may all have been loaded from outside.
    const unplaced = loaded.filter((file) => !expected.has(file) && !fromEntries.has(file));
    const fromExposed = await closureOf(entries.filter(isExposed));

    const { digest, subjects, mentions, readsStacks } = walk.of(
      test,
      suite,
      ran,
      [...entries, ...unplaced].sort(),
    );
    const ofKind = (kind: Subject['kind']): Subject[] =>
      [...subjects, ...(suite.toolSources ?? [])].filter((subject) => subject.kind === kind);
    return {
      digest,
      imported: new Set([...imported.keys(), ...tools]),
      expected: new Set([...expected.keys()].filter((file) => !fromExposed.has(file))),
      contents: [test, ...tools, ...ofKind('content').map(({ file }) => file)],
      packages: [...packages, ...COMPILER_HELPERS, ...ofKind('package').map(({ name = '' }) => name)],
      generated: ofKind('generated').flatMap(({ file, name }) => (name ? [] : [file])),
      mentions,
      readsStacks,
    };
  }

  const programOf: RunFootprints['programOf'] = async (suite, files) => {
    const { view, closureOf } = await prepare(suite);
    return { program: view.program, closure: await closureOf(files) };
  };

  const of: RunFootprints['of'] = async ({ file, suites }, ran) => {
    const each: RunFootprint[] = [];
    for (const suite of suites) each.push(await underSuite(file, suite, ran));
    libraries.save();
    const union = (pick: (footprint: RunFootprint) => Iterable<string>): Set<string> =>
      new Set(each.flatMap((footprint) => [...pick(footprint)]));
    return {
      digest: digestOf(each.map(({ digest }) => digest)),
      imported: union(({ imported }) => imported),
      expected: union(({ expected }) => expected),
      contents: [...union(({ contents }) => contents)],
      packages: [...union(({ packages }) => packages)],
      generated: [...union(({ generated }) => generated)],
      mentions: union(({ mentions }) => mentions),
      readsStacks: each.some(({ readsStacks }) => readsStacks),
    };
  };
  return { of, programOf };
}
