import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installed, type InstalledPackage } from '../probe/child/installed';
import { ownPaths } from '../probe/child/paths';
import { recording } from '../probe/child/recording';
import { viteConfigOf, type ViteConfig, type Vitest } from './api';

interface Vite {
  preprocessCSS(code: string, file: string, config: ViteConfig): Promise<unknown>;
  loadConfigFromFile(
    env: { command: 'serve'; mode: string },
    file: string,
    root: string,
  ): Promise<{ dependencies: readonly string[] } | null>;
}

/** The Vite that this Vitest runs on. */
export function importVite(vitest: InstalledPackage): Promise<Vite> {
  const entry = installed('vite', vitest).require.resolve('./dist/node/index.js');
  return import(pathToFileURL(entry).href);
}

/**
 * From Vitest 5 on, a project's config may only hold further projects. Vitest keeps its name, but not what it imports,
 * and Vite's bundler reads those files unseen. So each is loaded once more.
 */
export async function recordContainerConfigs(vitest: Vitest, installation: InstalledPackage): Promise<void> {
  const env = { command: 'serve', mode: viteConfigOf(vitest).mode } as const;
  for (const file of vitest.config._containerConfigFiles ?? []) {
    const vite = await importVite(installation);
    const loaded = await vite.loadConfigFromFile(env, file, dirname(file));
    const files = [file, ...(loaded?.dependencies ?? [])].map((path) => resolve(path));
    for (const path of ownPaths(files)) recording.files.add(path);
  }
}
