// The builder compiles the tests with the options of a build target, so that target's files are inputs of the tests.
import { posix } from 'node:path';
import type { Project, Snapshot, Suite, Workspace } from '@nx-impact/core/model';
import type { BuilderOptions } from './builder';

interface Replacement {
  readonly with?: string;
}

interface BuildOptions {
  readonly tsConfig?: string;
  readonly aot?: boolean;
  readonly polyfills?: string | readonly string[];
  readonly fileReplacements?: readonly Replacement[];
  /** The `ng-package.json` of a library. */
  readonly project?: string;
}

export interface Build {
  readonly project: Project;
  readonly options: BuildOptions;
}

type Inputs = Required<
  Pick<Suite, 'configFiles' | 'configFields' | 'setupFiles' | 'toolModules' | 'packages'>
>;

const STYLE_SETTINGS = ['postcss.config.json', '.postcssrc.json', '.browserslistrc', 'browserslist'];
const TAILWIND_CONFIGS = ['js', 'cjs', 'mjs', 'ts'].map((end) => `tailwind.config.${end}`);
/** The compiler, and what the builder's own setup files import. */
const PACKAGES = [
  ...['build', 'common', 'compiler', 'compiler-cli', 'core', 'localize', 'platform-browser'].map(
    (name) => `@angular/${name}`,
  ),
  ...['@nx/angular', 'typescript', 'zone.js', 'happy-dom'],
];

/** Undefined if there is no such target. */
export function buildOf(
  { buildTarget = '::development' }: BuilderOptions,
  own: Project,
  { projects }: Workspace,
): Build | undefined {
  const [projectName, targetName, configurations] = buildTarget.split(':');
  const project = projectName ? projects.find(({ name }) => name === projectName) : own;
  const target = project?.targets[targetName || 'build'];
  if (!project || !target) return undefined;
  const names = (configurations || target.defaultConfiguration || '').split(',');
  const overrides = names.map((name) => target.configurations[name.trim()]);
  return { project, options: Object.assign({}, target.options, ...overrides) };
}

/** `roots` are those of the project and of all that it depends on. */
export function inputsOf(
  options: BuilderOptions,
  build: Build,
  roots: readonly string[],
  head: Snapshot,
): Inputs {
  const { polyfills = [], fileReplacements = [], aot = true } = build.options;
  const normal = (paths: readonly (string | undefined)[]) =>
    paths.flatMap((path) => (path ? posix.normalize(path) : []));
  const folders = [...new Set([roots[0] ?? '.', build.project.root, '.'])];
  const inFolders = (names: readonly string[]) =>
    folders.flatMap((folder) => names.map((name) => posix.join(folder, name)));
  const definitions = {
    'nx.json': ['targetDefaults'],
    [posix.join(build.project.root, 'project.json')]: ['targets'],
  };
  const preloaded = normal([polyfills].flat());
  const installed = preloaded.filter((path) => !head.files.has(path));

  return {
    configFiles: [
      ...Object.keys(definitions),
      ...inFolders([...STYLE_SETTINGS, ...TAILWIND_CONFIGS]),
      ...normal([build.options.project]),
    ],
    configFields: definitions,
    setupFiles: [...preloaded.filter((path) => head.files.has(path)), ...normal(options.setupFiles ?? [])],
    // Any test may use these without importing them.
    toolModules: [
      ...normal([options.providersFile, options.indexHtmlTransformer]),
      ...normal(fileReplacements.map((replacement) => replacement.with)),
      ...inFolders(TAILWIND_CONFIGS).filter((path) => head.files.has(path)),
      ...[...head.files.keys()].filter((path) => path.startsWith('__mocks__/')),
      ...(aot ? roots.flatMap((root) => declaringModules(root, head)) : []),
    ],
    packages: [
      ...PACKAGES,
      ...installed.flatMap((specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? []),
    ],
  };
}

/** Many targets reach the same library, whose files are read once. */
const declaringByRoot = new WeakMap<Snapshot, Map<string, string[]>>();

/**
 * The files in a folder with an NgModule that declares components. Ahead of time, the compiler links such a component
 * with all that its module offers, though the component's own file imports none of it.
 */
function declaringModules(root: string, head: Snapshot): string[] {
  const known = declaringByRoot.get(head) ?? new Map<string, string[]>();
  declaringByRoot.set(head, known);
  const earlier = known.get(root);
  if (earlier) return earlier;

  const isSource = (path: string) => /(?<!\.spec|\.test)\.ts$/.test(path);
  const sources = [...head.files.keys()].filter(
    (path) => (root === '.' || path.startsWith(`${root}/`)) && isSource(path),
  );
  const declaring = [...head.readAll(sources)]
    .filter(([, text]) => /\bNgModule\b/.test(text) && /\bdeclarations\b/.test(text))
    .map(([path]) => path);
  known.set(root, declaring);
  return declaring;
}
