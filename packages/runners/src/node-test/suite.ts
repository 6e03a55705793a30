import { posix, resolve } from 'node:path';
import { digestOf, type ModuleSettings, type Snapshot, type Suite } from '@nx-impact/core/model';
import type { Command } from '../command/commands';
import { readTsconfig } from '../probe/child/tsconfig';
import { findUp } from '../wiring/starts';
import type { NodeTestArguments } from './arguments';
import { testFilesOf } from './test-files';

const TSX = /^tsx(\/(esm|cjs))?$/;
/** Installed preloads that change neither how a module is found nor what it holds. */
const PLAIN_PRELOAD =
  /^(dotenv\/config|reflect-metadata|(source-map-support|global-jsdom)\/register)(\.js)?$/;
const BUILT_IN_REPORTER = /^(spec|tap|dot|junit|lcov)$/;
const HOOKS = /\bregister(Hooks)?\b|\brequire\.extensions\b|\bModule\._/;

export function describeSuite(command: Command, parsed: NodeTestArguments, head: Snapshot): Suite {
  const { cwd } = command;
  const { valuesOf } = parsed;
  const isPath = (specifier: string) => specifier.startsWith('.');
  const located = (paths: readonly string[]) => paths.map((path) => posix.join(cwd, path));
  const preloads = valuesOf(/^(-r|--require|--import)$/);
  const loaders = valuesOf(/loader$/);
  const tools = [
    ...loaders,
    ...valuesOf(/global-setup$/),
    ...valuesOf(/^--test-reporter$/).filter((name) => !BUILT_IN_REPORTER.test(name)),
  ];
  const usesTsx =
    posix.basename(command.program) === 'tsx' || [...preloads, ...loaders].some((name) => TSX.test(name));
  const tsconfig = usesTsx ? tsconfigOf(command, parsed, head) : undefined;
  const setupFiles = located(preloads.filter(isPath));
  const changesLoading =
    loaders.find((name) => !TSX.test(name)) ??
    preloads.find((name) => !isPath(name) && !TSX.test(name) && !PLAIN_PRELOAD.test(name)) ??
    setupFiles.find((path) => HOOKS.test(head.read(path) ?? 'register'));
  const replacesModules = valuesOf(/module-mocks$/).length > 0;
  const tests = testFilesOf(command, parsed, head);
  const installed = [...preloads, ...tools].filter((name) => !isPath(name));

  return {
    tests,
    cwd,
    configFiles: [
      ...located([
        ...valuesOf(/^--env-file/),
        ...(preloads.some((name) => name.startsWith('dotenv')) ? ['.env'] : []),
      ]),
      ...(usesTsx ? [posix.join(cwd, 'tsconfig.json')] : []),
      ...(tsconfig ? chainOf(tsconfig, head) : []),
      // Node keeps a test's snapshots beside it, under a name that no other runner uses.
      ...tests.map((test) => `${test}.snapshot`),
    ],
    setupFiles,
    toolModules: located(tools.filter(isPath)),
    toolRequests: installed.map((specifier) => ({ specifier, folder: cwd })),
    packages: usesTsx ? ['tsx'] : [],
    doubt:
      (changesLoading && `${changesLoading} may change how modules load`) ??
      (replacesModules ? 'its tests may replace modules with mock.module' : undefined),
    modules: modulesOf(parsed, usesTsx || changesLoading !== undefined, tsconfig),
  };
}

function modulesOf(
  { valuesOf }: NodeTestArguments,
  isCompiled: boolean,
  tsconfig: string | undefined,
): ModuleSettings {
  const scripts = isCompiled ? ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs'] : ['.js'];
  const compilers = [
    isCompiled,
    tsconfig,
    valuesOf(/^(-r|--require|--import)$|loader$/),
    valuesOf(/-types$/).length,
  ];
  return {
    resolution: {
      conditions: ['node', 'node-addons', 'module-sync', ...valuesOf(/^(-C|--conditions)$/)],
      // A compiler may turn an import into a require.
      unknownConditions: isCompiled,
      importsAreRequires: false,
      extensions: [...scripts, '.json', '.node'],
      mainFields: ['main'],
      aliases: [],
      modulePaths: [],
      tsconfig: tsconfig ? [tsconfig] : 'none',
      tsconfigOrder: 'first',
    },
    nativeModules: true,
    decoratorMetadata: isCompiled,
    keepsUnusedImports: true,
    typeTests: [],
    typeChecks: 'none',
    mockRoots: [],
    transforms: [{ pattern: '', digest: digestOf(['node', ...compilers]) }],
    moduleCalls: {},
  };
}

/** tsx uses one tsconfig for all files: the one that it is given, or the nearest above the folder that it starts in. */
function tsconfigOf(
  { cwd, env }: Command,
  { valuesOf }: NodeTestArguments,
  head: Snapshot,
): string | undefined {
  const given = valuesOf(/^--tsconfig$/).at(-1) ?? env['TSX_TSCONFIG_PATH'];
  return given ? posix.join(cwd, given) : findUp(cwd, ['tsconfig.json'], head);
}

function chainOf(tsconfig: string, { root }: Snapshot): string[] {
  const slashed = (path: string) => path.replaceAll('\\', '/');
  const { files } = readTsconfig(resolve(root, tsconfig));
  return files
    .map((file) => posix.relative(slashed(root), slashed(file)))
    .filter((file) => !/^\.\.\/|node_modules\//.test(file));
}
