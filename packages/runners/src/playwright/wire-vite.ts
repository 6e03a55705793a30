// Nx's generators have Playwright test a production build of Vite, which has no source maps.
import { appendItem, removeItem } from '@nx-impact/core/editing';
import type { Project, Snapshot } from '@nx-impact/core/model';
import type { RunnerTarget } from '../runner';
import {
  exportedValue,
  listOf,
  literalOf,
  nodesOf,
  parseConfig,
  propertyOf,
  sourceOf,
} from '../wiring/config-module';
import { addImport, mentions, removeImport } from '../wiring/imports';
import { firstIn } from '../wiring/starts';
import { UnsafeEdit } from '../wiring/wiring';
import { ENTRY } from './entry';

const PLUGIN = 'keepSourceMaps';
const CALL = `${PLUGIN}()`;
const CONFIGS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'].map((extension) => `vite.config.${extension}`);
const SERVES_BUILD = /\b(preview|serve-static)\b/;

export function isViteConfig(path: string): boolean {
  return CONFIGS.some((name) => path === name || path.endsWith(`/${name}`));
}

/** The Vite configs of the apps whose builds a Playwright target may be served, where they say nothing of source maps. */
export function unmappedBuildsOf(
  { project, target }: RunnerTarget,
  playwrightConfigs: readonly string[],
  projects: readonly Project[],
  files: Snapshot,
): string[] {
  const starts = [...(target.dependsOn ?? []), ...playwrightConfigs.map((path) => files.read(path) ?? '')];
  if (!starts.some((text) => SERVES_BUILD.test(text))) return [];
  const served = (target.waitsFor ?? []).flatMap((entry) =>
    entry.projects === 'dependencies' ? [] : entry.projects,
  );
  const names = new Set([project.name, ...project.implicitDependencies, ...served]);
  return projects
    .flatMap(({ name, root }) => (names.has(name) ? (firstIn(root, CONFIGS, files) ?? []) : []))
    .filter((path) => !/\bsourcemap\b|\blib\s*:/.test(files.read(path) ?? ''));
}

export function addVitePlugin(path: string, text: string): string {
  const module = parseConfig(path, text);
  if (mentions(module, ENTRY)) return text;
  const config = literalOf(module, exportedValue(module), (callee) =>
    /^(defineConfig|mergeConfig)$/.test(callee),
  );
  const plugins = config?.type === 'ObjectExpression' ? propertyOf(config, 'plugins')?.value : undefined;
  if (plugins?.type !== 'ArrayExpression') {
    const lines = [`import { ${PLUGIN} } from '${ENTRY}';`, `plugins: [${CALL}],`];
    throw new UnsafeEdit(
      'its build has no source maps for Playwright, and it has no plain list of plugins',
      lines,
    );
  }
  return addImport(parseConfig(path, appendItem(text, listOf(plugins), CALL)), PLUGIN, ENTRY);
}

export function removeVitePlugin(path: string, text: string): string {
  const module = parseConfig(path, text);
  if (!mentions(module, ENTRY)) return text;
  for (const array of nodesOf(module, 'ArrayExpression')) {
    const call = array.elements.find((element) => element && sourceOf(text, element) === CALL);
    if (call) return removeVitePlugin(path, removeItem(text, listOf(array), call));
  }
  return removeImport(module, ENTRY);
}
