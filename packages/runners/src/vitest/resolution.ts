import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Alias, ResolutionSettings } from '@nx-impact/core/model';
import { aliasTarget, ownPath, ownPaths, root } from '../probe/child/paths';
import { readTsconfig } from '../probe/child/tsconfig';
import { Unsupported } from '../probe/child/unsupported';
import { tsconfigSearch } from '../probe/child/watch-files';
import { escapeRegExp } from '../probe/match';
import type { Platform } from '../probe/protocol';
import type { TestConfig, ViteConfig } from './api';

const NX_PATHS = 'nx-vite-ts-paths';
const TSCONFIG_PATHS = 'vite-tsconfig-paths';
/** A call whose options choose tsconfigs. */
const PLUGIN_OPTIONS = /\bconfigNames\b|paths\w*\(\s*\{[^}]*\b(projects|root)\b/i;
/** Plugins that resolve only their own virtual modules, or as the settings say. */
const KNOWN_RESOLVERS =
  /^(vite:|vitest(:|$)|builtin:|alias$|commonjs$|nx-|vite-tsconfig-paths|vite-plugin-(svelte|externalize-deps|dts|svgr|pwa)|@?analogjs|solid$|@?preact|@tailwindcss|unplugin-(dts|swc)|swc$|react-router)/;

export function resolutionOf(
  { environment }: TestConfig,
  vite: ViteConfig,
): { resolution: ResolutionSettings; tsconfigs: readonly string[] } {
  const unknown = vite.plugins.find(({ name, resolveId }) => resolveId && !KNOWN_RESOLVERS.test(name));
  if (unknown) {
    const remedy = 'leave it out when process.env.VITEST is set, or use resolve.alias instead';
    throw new Unsupported(`The Vite plugin "${unknown.name}" resolves imports in an unknown way: ${remedy}.`);
  }
  const has = (plugin: string) => vite.plugins.some(({ name }) => name === plugin);
  const searched = has(NX_PATHS) ? nxTsconfigs(vite.root) : [];
  const found = searched.flatMap((candidates) => candidates.find(existsSync) ?? []);
  const isNearest = has(TSCONFIG_PATHS) || vite.resolve.tsconfigPaths;

  const chosen = has(TSCONFIG_PATHS) ? chosenTsconfigs(vite) : undefined;
  const forAll =
    vite.tsconfig && vite.resolve.tsconfigPaths ? [resolve(vite.root, vite.tsconfig)] : undefined;
  const given = chosen ?? forAll ?? (isNearest ? undefined : found);
  return {
    tsconfigs: [...searched.flat(), ...(chosen ?? [])].flatMap((file) => readTsconfig(file).files),
    resolution: {
      ...platformOf(vite, ['jsdom', 'happy-dom'].includes(environment)),
      importsAreRequires: false,
      extensions: vite.resolve.extensions,
      aliases: vite.resolve.alias
        .filter(({ find }) => !/@vite\\?\/(env|client)/.test(String(find)))
        .map((alias) => toAlias(alias, vite)),
      modulePaths: [],
      tsconfig: given === undefined ? 'nearest' : given.length > 0 ? ownPaths([...given, ...found]) : 'none',
      ...(chosen && { choosesTsconfig: true }),
      tsconfigOrder: 'first',
    },
  };
}

export function platformOf(vite: ViteConfig, isWeb: boolean): Platform {
  // Vitest 2 writes an `ssr` environment even for Vite 5, which ignores it. Later ones add `client` themselves.
  const own = vite.environments?.['client'] && vite.environments[isWeb ? 'client' : 'ssr']?.resolve;
  return {
    conditions: (own?.conditions ?? conditionsBeforeVite6(vite, isWeb))
      .map((name) => (name === 'development|production' ? 'development' : name))
      .filter((name) => !['import', 'require', 'default'].includes(name)),
    mainFields: [...new Set([...((own ?? vite.resolve).mainFields ?? []), 'main'])],
  };
}

/** The tsconfigs that `vite-tsconfig-paths` was told to use. Undefined if it finds each `tsconfig.json` by itself. */
function chosenTsconfigs({ configFileDependencies }: ViteConfig): string[] | undefined {
  const { hasListed, files } = tsconfigSearch;
  const hasOptions = (file: string) =>
    ownPath(file) && existsSync(file) && PLUGIN_OPTIONS.test(readFileSync(file, 'utf8'));
  // One config of several may have listed, so the text of this one is asked too.
  if (files.size === 0 || (hasListed && !configFileDependencies.some(hasOptions))) return undefined;
  // A file that another extends was probably read only for that reason, so it comes last.
  const extended = new Set([...files].flatMap((file) => readTsconfig(file).files.slice(1)));
  const rank = (file: string) => (extended.has(file) ? 0 : dirname(file).length);
  return [...files].sort().sort((one, other) => rank(other) - rank(one));
}

/** Nx's plugin tries the project's tsconfig, and then the workspace's. Of each list it takes the first that exists. */
function nxTsconfigs(projectRoot: string): string[][] {
  return [
    ['tsconfig.app.json', 'tsconfig.lib.json', 'tsconfig.json'].map((name) => join(projectRoot, name)),
    ['tsconfig.base.json', 'tsconfig.json'].map((name) => join(root, name)),
  ];
}

function conditionsBeforeVite6({ resolve: own, ssr }: ViteConfig, isWeb: boolean): string[] {
  const given = (isWeb ? undefined : ssr?.resolve?.conditions) ?? own.conditions ?? [];
  return [
    ...new Set([...given, 'development', 'module', isWeb && !given.includes('node') ? 'browser' : 'node']),
  ];
}

function toAlias(
  { find, replacement, customResolver }: ViteConfig['resolve']['alias'][number],
  vite: ViteConfig,
): Alias {
  if (customResolver)
    throw new Unsupported(`The alias ${find} has a customResolver: give it a plain replacement.`);
  const path = replacement.replace(/^\/@fs\//, '/');
  // Vite reads `/src` as a path from its root.
  const isFromRoot =
    isAbsolute(path) && !ownPath(path) && !path.includes('node_modules') && !existsSync(path);
  return {
    pattern:
      typeof find === 'string' ? `^${escapeRegExp(find)}${find.endsWith('/') ? '' : '(?=/|$)'}` : find.source,
    flags: typeof find === 'string' ? '' : find.flags,
    replacements: [aliasTarget(isFromRoot ? join(vite.root, path) : path)],
    replaces: 'match',
  };
}
