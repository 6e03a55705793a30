import { posix } from 'node:path';
import type { ArrayExpression, Node, ObjectExpression } from 'oxc-parser';
import { appendItem, prependItem, removeItem } from '@nx-impact/core/editing';
import type { Snapshot } from '@nx-impact/core/model';
import {
  exportedValue,
  listOf,
  literalOf,
  nodesOf,
  parseConfig,
  propertyOf,
  sourceOf,
  type ConfigModule,
} from '../wiring/config-module';
import { addImport, mentions, removeImport, unwrapExport, wrapExport } from '../wiring/imports';
import type { Wired, Wiring } from '../wiring/wiring';
import { configsOf } from './wire-locate';
import { projectsOf } from './wire-projects';

const ENTRY = 'nx-impact/vitest';
const PLUGIN = 'nxImpact';
const CALL = `${PLUGIN}()`;
const IMPORT = `import { ${PLUGIN} } from '${ENTRY}';`;
const NEW_CONFIG = `${IMPORT}\n\nexport default { plugins: [${CALL}] };\n`;

export const vitestWiring: Wiring = {
  configsOf,
  wire,
  unwire,
  linesToAdd: [IMPORT, `plugins: [${CALL}],`],
};

function wire(path: string, text: string | undefined, files: Snapshot): Wired {
  if (text === undefined) return { text: NEW_CONFIG };
  const module = parseConfig(path, text);
  const isWired = mentions(module, ENTRY);
  const literal = (node: Node | null | undefined) =>
    literalOf(module, node, (callee) => /^(define(Config|Project|Workspace)|mergeConfig)$/.test(callee));
  const config = literal(exportedValue(module));
  const { inline, next } = projectsOf(posix.dirname(path), config, literal, files);
  if (isWired) return { text, next };

  const own = config?.type === 'ObjectExpression' && takesPlugin(config) ? [config] : [];
  // Later objects come first, so that an edit leaves the offsets of the remaining ones alone.
  const lists = [...own, ...inline.filter(takesPlugin)].map(listForPlugin).sort((a, b) => b.start - a.start);
  const added = lists.reduce(addPlugin, text);
  const imported = lists.length > 0 ? addImport(parseConfig(path, added), PLUGIN, ENTRY) : text;
  const needsWrapper = own.length === 0 && config?.type !== 'ArrayExpression';
  return { text: needsWrapper ? wrapExport(path, parseConfig(path, imported), ENTRY) : imported, next };
}

/** A spread may bring plugins that an added list would replace, or be replaced by. */
function takesPlugin(config: ObjectExpression): boolean {
  const plugins = propertyOf(config, 'plugins');
  const spread = config.properties.findLast(({ type }) => type === 'SpreadElement');
  if (!plugins) return !spread;
  return plugins.value.type === 'ArrayExpression' && plugins.start > (spread?.start ?? 0);
}

function listForPlugin(config: ObjectExpression): ObjectExpression | ArrayExpression {
  return (propertyOf(config, 'plugins')?.value as ArrayExpression | undefined) ?? config;
}

function addPlugin(text: string, list: ObjectExpression | ArrayExpression): string {
  return list.type === 'ArrayExpression'
    ? appendItem(text, listOf(list), CALL)
    : prependItem(text, listOf(list), `plugins: [${CALL}]`);
}

function unwire(path: string, text: string): string | undefined {
  if (path.endsWith('.json')) return text;
  if (text.replace(/[\s'";,]/g, '') === NEW_CONFIG.replace(/[\s'";,]/g, '')) return undefined;
  const module = parseConfig(path, text);
  if (!mentions(module, ENTRY)) return text;
  const step = [removePlugin, unwrapExport].map((remove) => remove(module)).find((edited) => edited !== text);
  const edited = step ?? removeImport(module, ENTRY);
  return edited === text ? text : unwire(path, edited);
}

function removePlugin(module: ConfigModule): string {
  const { text } = module;
  for (const array of nodesOf(module, 'ArrayExpression')) {
    const call = array.elements.find((element) => element && sourceOf(text, element) === CALL);
    if (!call) continue;
    // A list that `wire` created holds nothing else, and stands first in its object.
    const owner = nodesOf(module, 'ObjectExpression').find(
      ({ properties: [first] }) => first?.end === array.end,
    );
    return owner && array.elements.length === 1
      ? removeItem(text, listOf(owner), owner.properties[0]!)
      : removeItem(text, listOf(array), call);
  }
  return text;
}
