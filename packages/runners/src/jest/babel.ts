import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '@jest/types';
import { installed } from '../probe/child/installed';
import { fromRoot, packageOf } from '../probe/child/paths';
import { searchUpwards } from '../probe/child/tsconfig';
import { Unsupported } from '../probe/child/unsupported';
import { type Compiler, type CompilerContext, UNKNOWN } from './compiler';

/** A preset or a plugin. One that the config writes out has no file. */
interface Item {
  readonly file?: { readonly resolved: string };
  readonly options?: { readonly importSource?: unknown; readonly jsxImportSource?: unknown };
}

interface LoadedConfig {
  readonly files: ReadonlySet<string>;
  readonly options: { readonly presets: readonly Item[]; readonly plugins: readonly Item[] };
}

export const BABEL_RC = ['', '.js', '.cjs', '.mjs', '.json', '.cts'].map(
  (extension) => `.babelrc${extension}`,
);
const BABEL_CONFIG = ['js', 'cjs', 'mjs', 'json', 'cts', 'ts', 'mts'].map(
  (extension) => `babel.config.${extension}`,
);
/** What these make of a file depends only on its code, and on the modules that it imports. */
const KNOWN_PLUGINS = [
  /^(@(babel|nx|nrwl|emotion|react-native|vue)\/.*|next|metro-react-native-babel-preset|react-refresh)$/,
  /^babel-preset-(jest|current-node-syntax|expo|react-app|solid)$/,
  /^babel-plugin-(styled-components|istanbul|jest-hoist|react-compiler|dynamic-import-node|const-enum|syntax-.*)$/,
  /^babel-plugin-transform-(import-meta|typescript-metadata|react-remove-prop-types)$/,
];
/** `overrides` can give each kind of file its own plugins. */
const SAMPLE_FILES = ['index.ts', 'index.tsx', 'index.js', 'index.jsx', 'index.spec.ts', 'index.test.js'];

export function babelFiles({ cwd, rootDir }: Config.ProjectConfig): string[] {
  const rootWide = [cwd, rootDir].flatMap((folder) => BABEL_CONFIG.map((name) => join(folder, name)));
  return [...rootWide, ...BABEL_RC.flatMap((name) => searchUpwards(rootDir, name))];
}

export function babel(options: object, { config, cli, projectFolders }: CompilerContext): Compiler {
  const candidates = babelFiles(config);
  const plain = { ...UNKNOWN, configFiles: candidates, perProjectConfigs: BABEL_RC, tools: ['@babel/core'] };
  const configured = projectFolders.filter((folder) =>
    BABEL_RC.some((name) => existsSync(join(folder, name))),
  );
  if (Object.keys(options).length === 0 && configured.length === 0 && !candidates.some(existsSync))
    return plain;

  const core = installed('@babel/core', installed('jest-config', cli)).require('./');
  const given = { cwd: config.rootDir, ...options, excludeJestPreset: undefined, showIgnoredFiles: true };
  const samples = [...new Set([config.rootDir, ...configured])].flatMap((folder) =>
    SAMPLE_FILES.map((name) => join(folder, 'src', name)),
  );
  const loaded = samples.map((filename): LoadedConfig =>
    core.loadPartialConfigSync(JSON.parse(JSON.stringify({ ...given, filename }))),
  );
  const items = loaded.flatMap(({ options: { presets, plugins } }) => [...presets, ...plugins]);
  const modules = items.flatMap(({ file }) => file?.resolved ?? []);
  const rewriter = modules
    .map(packageOf)
    .find((name) => /module-resolver|root-import|tsconfig-paths/.test(name ?? ''));
  if (rewriter)
    throw new Unsupported(`${rewriter} rewrites imports in an unknown way: use moduleNameMapper instead.`);
  const files = loaded.flatMap((each) => [...each.files]);
  const scripts = files.filter((file) => /\.[cm]?[jt]s$/.test(file));
  return {
    ...plain,
    configFiles: [...new Set([...candidates, ...files])],
    tools: [...plain.tools, ...modules, ...scripts],
    jsxSources: items.flatMap((item) => [item.options?.importSource, item.options?.jsxImportSource]),
    unknown: items.map(unknownPlugin).find(Boolean),
  };
}

function unknownPlugin({ file }: Item): string | undefined {
  if (!file) return 'a Babel plugin that the config writes out';
  const name = packageOf(file.resolved);
  if (name && KNOWN_PLUGINS.some((known) => known.test(name))) return undefined;
  return `the Babel plugin ${name ?? fromRoot(file.resolved)}`;
}
