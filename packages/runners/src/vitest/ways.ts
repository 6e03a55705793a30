import type { Transform } from '@nx-impact/core/model/test-target';
import { fromRoot } from '../probe/child/paths';
import { digestOfSettings } from '../probe/child/settings-digest';
import type { TestConfig, ViteConfig } from './api';

const BUILT_IN = /^(vite|vitest|builtin|native)(:|$)/;

/** How a config turns files into code, in terms that are equal for projects that do so alike. */
export function transformsOf({ environment, pool, root }: TestConfig, vite: ViteConfig): Transform[] {
  const { plugins, esbuild, oxc, configFile } = vite;
  // A plugin keeps its options to itself, so a config that compiles through one is alike only to itself.
  const hasOwnCompiler = plugins.some((plugin) => plugin.transform && !BUILT_IN.test(plugin.name));
  const settings = [
    plugins.map(({ name }) => name),
    [esbuild, oxc, vite.define],
    [environment, pool],
    hasOwnCompiler && fromRoot(configFile ?? root),
  ];
  return [{ pattern: '', digest: digestOfSettings(settings, root) }];
}
