import { basename } from 'node:path';
import type { Options } from '@nx-impact/core/model/options';
import type { ModuleSettings, NarrowableTarget, Suite, TestTarget } from '@nx-impact/core/model/test-target';
import type { Project } from '@nx-impact/core/model/workspace';
import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { parseOptions } from '@nx-impact/plugin/workspace/options';
import { createRepository, type Files } from './repository';

export interface Scenario {
  files: Files;
  change: Files | ((repository: ReturnType<typeof createRepository>) => void);
  options?: Partial<Options>;
  target?: Partial<NarrowableTarget>;
  suite?: Partial<Suite>;
  modules?: Partial<ModuleSettings>;
  /** Each has one target, `test`, for the specs below its root. Without them, there is one project at the root. */
  projects?: (Partial<Project> & { root: string; inputs?: string[]; opaque?: boolean })[];
  /** As with `--files`. */
  declared?: string[];
}

export const JEST_LIKE: ModuleSettings = {
  resolution: {
    conditions: ['node'],
    importsAreRequires: true,
    extensions: ['.ts', '.tsx', '.js', '.mjs', '.cjs', '.json'],
    mainFields: ['main'],
    aliases: [],
    modulePaths: [],
    tsconfig: 'nearest',
    tsconfigOrder: 'first',
  },
  nativeModules: false,
  decoratorMetadata: true,
  keepsUnusedImports: false,
  typeTests: [],
  typeChecks: 'none',
  mockRoots: ['.'],
  moduleCalls: {
    'jest.mock': 'mock',
    'vi.mock': 'mock',
    'jest.requireActual': 'actual',
    'vi.importActual': 'actual',
  },
};

/** A change in a real git repository. Nx's and the runner's answers are given, and not asked for. */
export async function describeScenario({ files, change, ...settings }: Scenario) {
  const repository = createRepository(files, { borrowModules: false });
  if (typeof change === 'function') change(repository);
  else repository.write(change);
  return describeRepository(repository.root, settings);
}

/** The same for a repository as it stands. */
export async function describeRepository(
  folder: string,
  {
    options,
    target,
    suite,
    modules,
    declared,
    projects = [{ root: '.' }],
  }: Omit<Scenario, 'files' | 'change'>,
) {
  const comparison = await compareRevisions(folder, { base: 'main', head: '', files: declared }, 'main');
  const specs = [...comparison.head.files.keys()].filter((path) => /\.spec(-d)?\.\w+$/.test(path)).sort();
  const described = projects.map(({ inputs = [], ...project }) => ({
    name: project.root,
    tags: [],
    dependencies: project.implicitDependencies ?? [],
    implicitDependencies: [],
    targets: { test: { executor: 'runner', options: {}, configurations: {}, workspaceInputs: inputs } },
    ...project,
  })) as (Project & { opaque?: boolean })[];
  const targets = described.map(({ name, root, opaque }): TestTarget => {
    const id = { project: name, target: 'test' };
    if (opaque) return { ...id, kind: 'opaque', reason: 'it drives a browser', configFiles: [] };
    const tests = specs.filter((path) => root === '.' || path.startsWith(`${root}/`));
    const lists = { configFiles: [], toolModules: [], setupFiles: [], packages: ['jest', 'vitest'] };
    const suites = [{ tests, cwd: root, ...lists, ...suite, modules: { ...JEST_LIKE, ...modules } }];
    return {
      ...id,
      kind: 'narrowable',
      runner: 'jest',
      language: 'javascript',
      enforcesCoverage: false,
      ...target,
      suites,
    };
  });
  const workspace = {
    root: folder,
    defaultBase: 'main',
    options: { ...parseOptions({}), ...options },
    projects: described,
    editedSinceComputed: [],
  };
  return { comparison, workspace, targets };
}

export async function selectFor(scenario: Scenario) {
  return selectTests(await describeScenario(scenario));
}

/**
 * `selects` names each test by its file's name, up to the first dot. It leaves out the tests that run only as
 * witnesses, which are checked if `witnesses` is given.
 */
export async function check({
  selects,
  witnesses,
  ...scenario
}: Scenario & { selects: string[]; witnesses?: string[] }) {
  const { tests } = await selectFor(scenario);
  const namesOf = (isWitness: boolean) =>
    tests
      .filter(({ reason }) => (reason.kind === 'witness') === isWitness)
      .map(({ file }) => basename(file).split('.')[0])
      .sort();
  expect(namesOf(false)).toEqual([...selects].sort());
  if (witnesses) expect(namesOf(true)).toEqual([...witnesses].sort());
}
