import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Config } from '@jest/types';
import { installed } from '../probe/child/installed';
import { aliasTarget, fromRoot, packageOf } from '../probe/child/paths';
import { keepsUnusedImports, readJsonc, readTsconfig, searchUpwards } from '../probe/child/tsconfig';
import { escapeRegExp } from '../probe/match';
import { babel, BABEL_RC, babelFiles } from './babel';
import { type Compiler, type CompilerContext, UNKNOWN } from './compiler';

type Module = string | { path: string };

interface TsJestOptions {
  tsconfig?: string | false | Record<string, unknown>;
  isolatedModules?: boolean;
  diagnostics?: boolean | { warnOnly?: boolean };
  astTransformers?: Record<string, Module[]>;
  babelConfig?: unknown;
  compiler?: string;
}

interface SwcOptions {
  swcrc?: boolean;
  jsc?: {
    baseUrl?: string;
    paths?: Record<string, string[]>;
    transform?: {
      react?: { importSource?: string };
      decoratorMetadata?: boolean;
      verbatimModuleSyntax?: boolean;
      importsNotUsedAsValues?: string;
    };
    experimental?: { plugins?: [string][] };
  };
}

/** What these make of a file depends only on its code. */
const KNOWN_TRANSFORMERS =
  /^(esbuild-jest|jest-esbuild|@sucrase\/jest-plugin|next|@(nx|nrwl)\/.*|@vue\/vue\d-jest|svelte-jester|react-scripts|jest-transform-stub)$/;
const KNOWN_PLUGINS =
  /^(jest-preset-angular|ts-jest-mock-import-meta|@swc\/plugin-(styled-components|styled-jsx|emotion)|swc_mut_cjs_exports|@swc-contrib\/mut-cjs-exports)$/;
const SOURCE_EXTENSIONS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs', 'vue', 'svelte'];

export function compilerOf(
  [pattern, path, options]: Config.ProjectConfig['transform'][number],
  context: CompilerContext,
): Compiler {
  const { config } = context;
  const name = packageOf(path);
  if (name === 'ts-jest' || name === 'jest-preset-angular') {
    const compiler = tsJest({ ...(config.globals['ts-jest'] as object), ...options }, path, context);
    // Angular's transformer turns the types of constructor parameters into values, whatever the tsconfig says.
    return name === 'ts-jest' ? compiler : { ...compiler, decoratorMetadata: true };
  }
  if (name === '@swc/jest') return swc(options, context);
  if (name === 'babel-jest') return babel(options, context);

  const regex = new RegExp(pattern);
  const compiles = (extension: string) => regex.test(join(config.rootDir, `src/a.${extension}`));
  const compilesTypes = ['ts', 'tsx'].some(compiles);
  // The pattern may be for some sources only, so it also counts if it mentions their extension.
  const isForSources =
    SOURCE_EXTENSIONS.some(compiles) || /(?<![a-z])[cm]?([jt]|\[[jt]+\])sx?\b/.test(pattern);
  const isKnown = KNOWN_TRANSFORMERS.test(name ?? '') || !isForSources;
  // It may be a wrapper around any of the above.
  const tsconfigs = ['tsconfig.json', 'tsconfig.spec.json'].map((file) => join(config.rootDir, file));
  return {
    ...UNKNOWN,
    configFiles: [...tsconfigs.flatMap((file) => readTsconfig(file).files), ...babelFiles(config)],
    perProjectConfigs: [...BABEL_RC, '.swcrc'],
    checksTypes: compilesTypes && !/esbuild|swc|babel|sucrase|^next$/.test(name ?? ''),
    decoratorMetadata: compilesTypes,
    keepsUnusedImports: compilesTypes,
    jsxSources: tsconfigs.map((file) => readTsconfig(file).options['jsxImportSource']),
    unknown: isKnown ? undefined : `the transformer ${name ?? fromRoot(path)}`,
  };
}

function tsJest(options: TsJestOptions, path: string, context: CompilerContext): Compiler {
  const { config } = context;
  const { tsconfig, diagnostics = true, compiler = 'typescript' } = options;
  const locate = (file: string) => resolve(config.cwd, file.replace('<rootDir>', config.rootDir));
  const searched =
    typeof tsconfig === 'string' ? [locate(tsconfig)] : searchUpwards(config.rootDir, 'tsconfig.json');
  const inherited = tsconfig === false ? [] : searched.map((file) => readTsconfig(file));
  const compilerOptions = { ...inherited.at(-1)?.options, ...(typeof tsconfig === 'object' && tsconfig) };
  // Before 29.3, only ts-jest's own option of that name turns type checking off.
  const [major, minor] = installed('ts-jest', dirname(path)).version;
  const obeysTsconfig = major === 29 && minor >= 3;
  const onlyTranspiles = options.isolatedModules || (obeysTsconfig && compilerOptions['isolatedModules']);
  const reports = typeof diagnostics === 'object' ? !diagnostics.warnOnly : diagnostics;
  const transformers = Object.values(options.astTransformers ?? {})
    .flat()
    .map((module) => (typeof module === 'string' ? module : module.path))
    .map((module) => (/^(\.|<rootDir>)/.test(module) ? locate(module) : module));
  const { babelConfig } = options;
  const babelOptions =
    typeof babelConfig === 'string' ? { configFile: locate(babelConfig) } : Object(babelConfig);
  const after = babelConfig ? babel(babelOptions, context) : UNKNOWN;
  const plugins = compiler === 'typescript' ? transformers : [compiler, ...transformers];
  return {
    ...after,
    configFiles: [...inherited.flatMap(({ files }) => files), ...after.configFiles],
    tools: ['ts-jest', 'typescript', 'tslib', ...plugins, ...after.tools],
    jsxSources: [compilerOptions['jsxImportSource'], ...after.jsxSources],
    unknown: unknownPlugin(plugins) ?? after.unknown,
    checksTypes: reports && !onlyTranspiles,
    decoratorMetadata: Boolean(compilerOptions['emitDecoratorMetadata']),
    keepsUnusedImports: keepsUnusedImports(compilerOptions),
  };
}

function unknownPlugin(plugins: readonly string[]): string | undefined {
  const plugin = plugins.find((name) => !KNOWN_PLUGINS.test(packageOf(name) ?? ''));
  if (plugin === undefined) return undefined;
  return `the compiler plugin ${packageOf(plugin) ?? (isAbsolute(plugin) ? fromRoot(plugin) : plugin)}`;
}

function swc(given: SwcOptions, { projectFolders }: CompilerContext): Compiler {
  const file = resolve('.swcrc');
  const options: SwcOptions = Object.keys(given).length === 0 && existsSync(file) ? readJsonc(file) : given;
  const { transform = {}, paths = {}, baseUrl = '.' } = options.jsc ?? {};
  // Otherwise SWC also obeys the `.swcrc` nearest to each file.
  const isClosed = options.swcrc === false;
  const nearest = isClosed ? [] : projectFolders.flatMap((folder) => searchUpwards(folder, '.swcrc'));
  const applying: SwcOptions[] = [options, ...nearest.filter(existsSync).flatMap(readJsonc)];
  const plugins = applying.flatMap((each) => each?.jsc?.experimental?.plugins ?? []).map(([name]) => name);
  return {
    configFiles:
      options === given && isClosed
        ? []
        : [file, ...searchUpwards(dirname(process.cwd()), '.swcrc'), ...nearest],
    perProjectConfigs: isClosed ? [] : ['.swcrc'],
    tools: ['@swc/core', '@swc/helpers', ...plugins],
    jsxSources: applying.map((each) => each?.jsc?.transform?.react?.importSource),
    unknown: unknownPlugin(plugins),
    aliases: Object.entries(paths).map(([pattern, targets]) => ({
      pattern: `^${escapeRegExp(pattern).replace('\\*', '(.*)')}$`,
      flags: '',
      replacements: targets.map((target) => aliasTarget(resolve(baseUrl, target)).replace('*', '$$1')),
      replaces: 'specifier',
    })),
    checksTypes: false,
    decoratorMetadata: !isClosed || Boolean(transform.decoratorMetadata),
    keepsUnusedImports: !isClosed || keepsUnusedImports(transform),
  };
}
