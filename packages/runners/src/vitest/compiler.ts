import { dirname, resolve } from 'node:path';
import { root } from '../probe/child/paths';
import { keepsUnusedImports, readTsconfig, searchUpwards } from '../probe/child/tsconfig';
import type { ProbeRequest } from '../probe/protocol';
import type { TestConfig, ViteConfig } from './api';

/** Plugins that compile TypeScript by rules of their own. */
const OTHER_COMPILER = /swc|angular|analog|typescript|^(vite-plugin-)?babel/;
/** Templates use imports that the script seems not to. */
const TEMPLATE_COMPILER = /vue|svelte|astro|solid/;

/** Vite compiles each file with the tsconfig nearest to it, or with one that this references. */
export function compilerOf(
  { typecheck, root: testRoot }: TestConfig,
  { plugins, esbuild, oxc }: ViteConfig,
  { sourceRoots }: ProbeRequest,
): { tsconfigs: string[]; decoratorMetadata: boolean; keepsUnusedImports: boolean } {
  const folders = [testRoot, ...sourceRoots.map((folder) => resolve(root, folder))];
  const nearest = folders.flatMap((folder) => searchUpwards(folder, 'tsconfig.json'));
  const siblings = nearest.flatMap((file) =>
    readTsconfig(file).references.filter((reference) => dirname(reference) === dirname(file)),
  );
  const checked = typecheck.enabled && typecheck.tsconfig ? [resolve(testRoot, typecheck.tsconfig)] : [];
  const tsconfigs = [...new Set([...nearest, ...siblings, ...checked])].map((file) => readTsconfig(file));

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
  };
}
