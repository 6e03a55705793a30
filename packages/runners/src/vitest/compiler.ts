import { dirname, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { InjectedImport } from '@nx-impact/core/model';
import { importsIn, jsxRuntimesOf } from '../probe/child/injected';
import { stringsIn } from '../probe/child/known-settings';
import { root } from '../probe/child/paths';
import { keepsUnusedImports, readTsconfig, searchUpwards } from '../probe/child/tsconfig';
import type { ProbeRequest } from '../probe/protocol';
import type { TestConfig, ViteConfig } from './api';

/** Plugins that compile TypeScript by rules of their own. */
const OTHER_COMPILER = /swc|angular|analog|typescript|^(vite-plugin-)?babel/;
/** Templates use imports that the script seems not to. */
const TEMPLATE_COMPILER = /vue|svelte|astro|solid/;

export interface Compiler {
  readonly tsconfigs: readonly string[];
  readonly decoratorMetadata: boolean;
  readonly keepsUnusedImports: boolean;
  readonly injectedImports: readonly InjectedImport[];
}

/** Vite compiles each file with the tsconfig nearest to it, or with one that this references. */
export function compilerOf(
  { typecheck, root: testRoot }: TestConfig,
  vite: ViteConfig,
  { sourceRoots }: ProbeRequest,
): Compiler {
  const { plugins, esbuild, oxc } = vite;
  const folders = [testRoot, ...sourceRoots.map((folder) => resolve(root, folder))];
  const nearest = folders.flatMap((folder) => searchUpwards(folder, 'tsconfig.json'));
  const siblings = nearest.flatMap((file) =>
    readTsconfig(file).references.filter((reference) => dirname(reference) === dirname(file)),
  );
  const checked = typecheck.enabled && typecheck.tsconfig ? [resolve(testRoot, typecheck.tsconfig)] : [];
  const named = vite.tsconfig ? [resolve(vite.root, vite.tsconfig)] : [];
  const tsconfigs = [...new Set([...nearest, ...siblings, ...checked, ...named])].map((file) =>
    readTsconfig(file),
  );

  const has = (pattern: RegExp) => plugins.some(({ name }) => pattern.test(name));
  const inline = (esbuild && esbuild.tsconfigRaw) || (oxc && (oxc.decorator || oxc.typescript));
  const isUnknown = has(OTHER_COMPILER) || Boolean(inline);
  return {
    tsconfigs: tsconfigs.flatMap(({ files }) => files),
    // esbuild ignores that option, and Oxc obeys it.
    decoratorMetadata:
      isUnknown || (Boolean(oxc) && tsconfigs.some(({ options }) => options['emitDecoratorMetadata'])),
    keepsUnusedImports:
      isUnknown || has(TEMPLATE_COMPILER) || tsconfigs.some(({ options }) => keepsUnusedImports(options)),
    injectedImports: injectedImportsOf(
      vite,
      tsconfigs.map(({ options }) => options['jsxImportSource']),
    ),
  };
}

function injectedImportsOf(
  { esbuild, oxc, define }: ViteConfig,
  jsxSources: readonly unknown[],
): InjectedImport[] {
  const compilers = [esbuild || {}, oxc || {}];
  const ownSources = compilers.flatMap(({ jsxImportSource, jsx, tsconfigRaw }) => {
    const raw = typeof tsconfigRaw === 'string' ? parse(tsconfigRaw) : tsconfigRaw;
    return [
      jsxImportSource,
      typeof jsx === 'object' && jsx.importSource,
      raw?.compilerOptions?.jsxImportSource,
    ];
  });
  const providers = compilers.flatMap(({ inject = {} }) =>
    Object.values(inject).map((each) => [each].flat()[0]),
  );
  const everywhere = [
    ...compilers.flatMap(({ banner, footer }) => [banner, footer]),
    ...providers.map((specifier) => `import "${specifier}"`),
    ...stringsIn(define),
  ];
  return [
    ...importsIn(everywhere, 'all'),
    ...importsIn(
      compilers.map(({ jsxInject }) => jsxInject),
      'jsx',
    ),
    ...jsxRuntimesOf([...jsxSources, ...ownSources]),
  ];
}
