import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '@jest/types';
import type { Alias } from '@nx-impact/core/model/resolution';
import { installed, type InstalledPackage } from '../probe/child/installed';
import { aliasTarget, packageOf } from '../probe/child/paths';
import { keepsUnusedImports, readJsonc, readTsconfig, searchUpwards } from '../probe/child/tsconfig';
import { Unsupported } from '../probe/child/unsupported';
import { escapeRegExp } from '../probe/match';

/** What one entry of `transform` does to the code. Paths are absolute. */
export interface Compiler {
  readonly configFiles: readonly string[];
  readonly perProjectConfigs: readonly string[];
  /** Modules, as paths or package names. */
  readonly tools: readonly string[];
  /** The specifiers that it rewrites. */
  readonly aliases: readonly Alias[];
  readonly checksTypes: boolean;
  readonly decoratorMetadata: boolean;
  readonly keepsUnusedImports: boolean;
}

type Module = string | { path: string };

interface TsJestOptions {
  tsconfig?: string | false | Record<string, unknown>;
  isolatedModules?: boolean;
  diagnostics?: boolean | { warnOnly?: boolean };
  astTransformers?: Record<string, Module[]>;
  babelConfig?: unknown;
}

interface SwcOptions {
  swcrc?: boolean;
  jsc?: {
    baseUrl?: string;
    paths?: Record<string, string[]>;
    transform?: {
      decoratorMetadata?: boolean;
      verbatimModuleSyntax?: boolean;
      importsNotUsedAsValues?: string;
    };
    experimental?: { plugins?: [string][] };
  };
}

const BABEL_RC = ['', '.js', '.cjs', '.mjs', '.json', '.cts'].map((extension) => `.babelrc${extension}`);
const BABEL_CONFIG = ['js', 'cjs', 'mjs', 'json', 'cts', 'ts', 'mts'].map(
  (extension) => `babel.config.${extension}`,
);
const UNKNOWN: Compiler = {
  configFiles: [],
  perProjectConfigs: [],
  tools: [],
  aliases: [],
  checksTypes: false,
  decoratorMetadata: true,
  keepsUnusedImports: true,
};

export function compilerOf(
  [pattern, path, options]: Config.ProjectConfig['transform'][number],
  config: Config.ProjectConfig,
  cli: InstalledPackage,
): Compiler {
  const name = packageOf(path);
  if (name === 'ts-jest' || name === 'jest-preset-angular') {
    const compiler = tsJest({ ...(config.globals['ts-jest'] as object), ...options }, path, config, cli);
    // Angular's transformer turns the types of constructor parameters into values, whatever the tsconfig says.
    return name === 'ts-jest' ? compiler : { ...compiler, decoratorMetadata: true };
  }
  if (name === '@swc/jest') return swc(options);
  if (name === 'babel-jest') return babel(options, config, cli);

  const regex = new RegExp(pattern);
  const compilesTypes = ['ts', 'tsx'].some((extension) =>
    regex.test(join(config.rootDir, `src/a.${extension}`)),
  );
  // It may be a wrapper around any of the above.
  const tsconfigs = ['tsconfig.json', 'tsconfig.spec.json'].map((file) => join(config.rootDir, file));
  return {
    ...UNKNOWN,
    configFiles: [...tsconfigs.flatMap((file) => readTsconfig(file).files), ...babelFiles(config)],
    perProjectConfigs: [...BABEL_RC, '.swcrc'],
    checksTypes: compilesTypes && !/esbuild|swc|babel|sucrase|^next$/.test(name ?? ''),
    decoratorMetadata: compilesTypes,
    keepsUnusedImports: compilesTypes,
  };
}

function tsJest(
  options: TsJestOptions,
  path: string,
  config: Config.ProjectConfig,
  cli: InstalledPackage,
): Compiler {
  const { tsconfig, diagnostics = true } = options;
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
  const after = babelConfig ? babel(babelOptions, config, cli) : UNKNOWN;
  return {
    ...after,
    configFiles: [...inherited.flatMap(({ files }) => files), ...after.configFiles],
    tools: ['ts-jest', 'typescript', 'tslib', ...transformers, ...after.tools],
    checksTypes: reports && !onlyTranspiles,
    decoratorMetadata: Boolean(compilerOptions['emitDecoratorMetadata']),
    keepsUnusedImports: keepsUnusedImports(compilerOptions),
  };
}

function swc(given: SwcOptions): Compiler {
  const file = resolve('.swcrc');
  const options: SwcOptions = Object.keys(given).length === 0 && existsSync(file) ? readJsonc(file) : given;
  const { transform = {}, paths = {}, baseUrl = '.', experimental } = options.jsc ?? {};
  // Otherwise SWC also obeys the `.swcrc` nearest to each file.
  const isClosed = options.swcrc === false;
  return {
    configFiles:
      options === given && isClosed ? [] : [file, ...searchUpwards(dirname(process.cwd()), '.swcrc')],
    perProjectConfigs: isClosed ? [] : ['.swcrc'],
    tools: ['@swc/core', '@swc/helpers', ...(experimental?.plugins ?? []).map(([name]) => name)],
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

function babelFiles({ cwd, rootDir }: Config.ProjectConfig): string[] {
  const rootWide = [cwd, rootDir].flatMap((folder) => BABEL_CONFIG.map((name) => join(folder, name)));
  return [...rootWide, ...BABEL_RC.flatMap((name) => searchUpwards(rootDir, name))];
}

function babel(options: object, config: Config.ProjectConfig, cli: InstalledPackage): Compiler {
  const candidates = babelFiles(config);
  const plain = { ...UNKNOWN, configFiles: candidates, perProjectConfigs: BABEL_RC, tools: ['@babel/core'] };
  if (Object.keys(options).length === 0 && !candidates.some(existsSync)) return plain;

  const core = installed('@babel/core', installed('jest-config', cli)).require('./');
  const filename = join(config.rootDir, 'src', 'index.ts');
  const given = {
    cwd: config.rootDir,
    ...options,
    excludeJestPreset: undefined,
    filename,
    showIgnoredFiles: true,
  };
  const loaded = core.loadPartialConfigSync(JSON.parse(JSON.stringify(given)));
  const items: { file?: { resolved: string } }[] = [...loaded.options.presets, ...loaded.options.plugins];
  const modules = items.flatMap(({ file }) => file?.resolved ?? []);
  const rewriter = modules
    .map(packageOf)
    .find((name) => /module-resolver|root-import|tsconfig-paths/.test(name ?? ''));
  if (rewriter)
    throw new Unsupported(`${rewriter} rewrites imports in an unknown way: use moduleNameMapper instead.`);
  const files: string[] = [...loaded.files];
  const scripts = files.filter((file) => /\.[cm]?[jt]s$/.test(file));
  return {
    ...plain,
    configFiles: [...candidates, ...files],
    tools: [...plain.tools, ...modules, ...scripts],
  };
}
