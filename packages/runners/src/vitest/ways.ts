import { existsSync, readFileSync } from 'node:fs';
import type { Transform } from '@nx-impact/core/model';
import { fromRoot, ownPath } from '../probe/child/paths';
import { digestOfSettings } from '../probe/child/settings-digest';
import type { TestConfig, ViteConfig } from './api';

const BUILT_IN = /^(vite|vitest|builtin|native)(:|$)/;
/** A list of calls without options. Nx's plugin that copies assets takes a list of globs, and compiles nothing. */
const PLAIN_PLUGINS = /\bplugins\s*:\s*\[(\s*(\w+\(\)|nxCopyAssetsPlugin\(\[[^\]]*\]\)),?)*\s*\]/g;

/** How a config turns files into code, in terms that are equal for projects that do so alike. */
export function transformsOf({ environment, pool, root }: TestConfig, vite: ViteConfig): Transform[] {
  const { plugins, esbuild, oxc, configFile } = vite;
  // A plugin keeps its options to itself, so a config that compiles through one is alike only to itself.
  const hasOwnCompiler = plugins.some((plugin) => plugin.transform && !BUILT_IN.test(plugin.name));
  const settings = [
    plugins.map(({ name }) => name),
    [esbuild, oxc, vite.define],
    [environment, pool],
    (hasOwnCompiler || vite.configFileDependencies.some(givesPluginOptions)) && fromRoot(configFile ?? root),
  ];
  return [{ pattern: '', digest: digestOfSettings(settings, root) }];
}

/** Many plugins are named like Vite's own, as `vite:react-swc` is. Those are alike only with their default options. */
function givesPluginOptions(file: string): boolean {
  if (!ownPath(file) || !existsSync(file)) return false;
  return /(?<![\w/.-])plugins\s*[:,}.]/.test(readFileSync(file, 'utf8').replace(PLAIN_PLUGINS, ''));
}
