import { posix } from 'node:path';
import {
  addProperty,
  prependItem,
  removeEmpty,
  removeItem,
  removeValue,
  valueAt,
} from '@nx-impact/core/editing';
import type { Snapshot } from '@nx-impact/core/model';
import {
  exportedValue,
  listOf,
  literalOf,
  nodesOf,
  parseConfig,
  propertiesNamed,
  propertyOf,
  sourceOf,
  stringOf,
} from '../wiring/config-module';
import { mentions, quoted, removeImport, unwrapExport, wrapExport, WRAPPER } from '../wiring/imports';
import { findUp, firstIn, pathOption, startsOf, type Start } from '../wiring/starts';
import { UnsafeEdit, type Wired, type Wiring } from '../wiring/wiring';
import { ENTRY, STATIC_ENTRY } from './entries';
import { jestRunner } from './runner';

/** The one property of what a filter returns. No config has it. */
const FILTER_RESULT = 'filtered';
const CONFIGS = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts', 'json'].map(
  (extension) => `jest.config.${extension}`,
);

export const jestWiring: Wiring = {
  configsOf: (target, files) =>
    startsOf(jestRunner, target, files).flatMap((start) => {
      const own = configOf(start, files);
      return own ? [own, ...batchConfigOf(start, files)] : [];
    }),
  wire: (path, text = '', files) => (path.endsWith('.json') ? wireJson : wireModule)(path, text, files),
  unwire: (path, text, emptyBefore) =>
    path.endsWith('.json') ? unwireJson(path, text, emptyBefore) : unwireModule(path, text),
  linesToAdd: [`filter: '${ENTRY}',`],
};

function configOf(start: Start, files: Snapshot): string | undefined {
  const given = pathOption(start, 'config', 'c', 'jestConfig') ?? start.cwd;
  if (files.files.has(given)) return given;
  // Anything else with a dot or a brace is a missing file or inline JSON, and no folder.
  return given !== start.cwd && /[.{][^/]*$/.test(given)
    ? undefined
    : findUp(given, [...CONFIGS, 'package.json'], files);
}

/** In batch mode, Nx's executor runs the `projects` of the workspace's config, and Jest takes the filter from there. */
function batchConfigOf({ by }: Start, files: Snapshot): string[] {
  const config = by === 'executor' ? firstIn('.', CONFIGS, files) : undefined;
  return config && /\bprojects\b/.test(files.read(config) ?? '') ? [config] : [];
}

function wireModule(path: string, text: string, files: Snapshot): Wired {
  const module = parseConfig(path, text);
  if (mentions(module, ENTRY)) return { text };
  if (mentions(module, STATIC_ENTRY)) return { text: withEntry(text) };
  if (propertiesNamed(module, FILTER_RESULT).length > 0) return { text: wrapExport(path, module, ENTRY) };
  const filters = propertiesNamed(module, 'filter').map(({ value }) => {
    const resolves = value.type === 'CallExpression' && sourceOf(text, value.callee) === 'require.resolve';
    return filterFile(path, stringOf(resolves ? value.arguments[0] : value), files);
  });
  if (filters.length > 0) return { text, next: filters };

  const config = literalOf(module, exportedValue(module), (callee) => callee === 'defineConfig');
  const object = config?.type === 'ObjectExpression' ? config : undefined;
  // A factory such as `nextJest()` is handed the object that names the preset.
  const presets = object ? [propertyOf(object, 'preset')] : propertiesNamed(module, 'preset');
  const movesRoot = propertiesNamed(module, 'rootDir').length > 0;
  const preset = presets.length === 1 && !movesRoot && presetFile(path, stringOf(presets[0]?.value), files);
  if (preset) return { text, next: [preset] };
  if (!object) return { text: wrapExport(path, module, ENTRY) };
  // Standing first, it gives way to a filter that a spread brings in.
  return { text: prependItem(text, listOf(object), `filter: ${quoted(module, ENTRY)}`) };
}

function wireJson(path: string, text: string, files: Snapshot): Wired {
  if (valueAt(text, []) === undefined) throw new UnsafeEdit('it is not valid JSON');
  const config = valueAt(text, placeIn(path)) ?? {};
  if (typeof config === 'string') return { text, next: [posix.join(posix.dirname(path), config)] };
  const { filter, preset, rootDir } = config as Record<string, string | undefined>;
  if (filter === ENTRY) return { text };
  if (filter === STATIC_ENTRY) return { text: withEntry(text) };
  if (filter) return { text, next: [filterFile(path, filter, files)] };
  const shared = rootDir === undefined && presetFile(path, preset, files);
  return shared ? { text, next: [shared] } : { text: addProperty(text, [...placeIn(path), 'filter'], ENTRY) };
}

/** Puts the entry that records in the place of the one that does not. */
function withEntry(text: string): string {
  return text.replace(new RegExp(`(["'])${STATIC_ENTRY}\\1`, 'g'), `$1${ENTRY}$1`);
}

function unwireModule(path: string, text: string): string {
  const module = parseConfig(path, text);
  const entry = [ENTRY, STATIC_ENTRY].find((specifier) => mentions(module, specifier));
  if (!entry) return text;
  for (const object of nodesOf(module, 'ObjectExpression')) {
    const filter = propertyOf(object, 'filter');
    if (filter && stringOf(filter.value) === entry) return removeItem(text, listOf(object), filter);
  }
  return removeImport(parseConfig(path, unwrapExport(module)), entry);
}

function unwireJson(path: string, text: string, emptyBefore: readonly string[]): string {
  const filter = [...placeIn(path), 'filter'];
  const entry = valueAt(text, filter);
  if (entry !== ENTRY && entry !== STATIC_ENTRY) return text;
  const unwired = removeValue(text, filter);
  return emptyBefore.includes(placeIn(path).join('.')) ? unwired : removeEmpty(unwired, placeIn(path));
}

function placeIn(path: string): string[] {
  return posix.basename(path) === 'package.json' ? ['jest'] : [];
}

/** Jest merges a preset under each config, so one edit there serves them all, and future ones too. */
function presetFile(path: string, preset: string | undefined, files: Snapshot): string | undefined {
  const file = preset && /^(\.|<rootDir>)/.test(preset) && fromRoot(path, preset);
  // Jest does not apply the preset of a preset.
  return file && files.files.has(file) && !/\bpreset["']?\s*:/.test(files.read(file)!) ? file : undefined;
}

/** Jest takes one filter, so the user's own is wired in place of the config. */
function filterFile(path: string, filter: string | undefined, files: Snapshot): string {
  const stem = filter && /^(\.|<rootDir>)/.test(filter) && fromRoot(path, filter);
  const file = stem && [stem, `${stem}.js`].find((candidate) => files.files.has(candidate));
  if (file && propertiesNamed(parseConfig(file, files.read(file)!), FILTER_RESULT).length > 0) return file;
  throw new UnsafeEdit('it has a filter of its own, which needs wrapping in the module that exports it', [
    `module.exports = require('${ENTRY}').${WRAPPER}(yourFilter);`,
  ]);
}

function fromRoot(config: string, path: string): string {
  return posix.join(posix.dirname(config), path.replace('<rootDir>', '.'));
}
