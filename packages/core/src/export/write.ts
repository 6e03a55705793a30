import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { UserError } from '../model/error';
import { compareText } from '../query/navigate';
import { canonical, FORMAT_VERSION, linkKey, type Fields, type GraphDocument } from './document';
import { prune } from './hyperedges';

export type Layout = 'compact' | 'lines';

/** The same graph always gives the same bytes. A link is dropped when one of its ends is gone. */
export function serialise(
  { graph, nodes, links, hyperedges, others = {} }: GraphDocument,
  layout: Layout,
): string {
  const ids = new Set(nodes.map(({ id }) => id));
  const whole = links.filter(({ source, target }) => ids.has(source) && ids.has(target));
  const gap = layout === 'lines' ? '\n' : '';
  const list = <Item extends Fields>(items: readonly Item[], keyOf: (item: Item) => string) => {
    const records = items
      .map((item) => ({ key: keyOf(item), json: canonical(item) }))
      .sort((a, b) => compareText(a.key, b.key))
      .map(({ json }) => gap + json);
    return `[${records.join(',')}${gap}]`;
  };
  const texts = {
    ...Object.fromEntries(Object.entries(others).map(([key, value]) => [key, JSON.stringify(value)])),
    directed: 'true',
    graph: canonical({ ...graph, format_version: FORMAT_VERSION }),
    ...(hyperedges && { hyperedges: list(prune(hyperedges, ids), canonical) }),
    links: list(whole, linkKey),
    // Two symbols may be joined by several relations.
    multigraph: 'true',
    nodes: list(nodes, ({ id }) => id),
  };
  const members = Object.entries(texts)
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, text]) => `${JSON.stringify(key)}:${text}`);
  return `{${members.map((member) => gap + member).join(',')}${gap}}${gap}`;
}

/** Replaces a file in one step, unless it already says the same. Returns whether it wrote. */
export function writeExport(file: string, text: string): boolean {
  try {
    // Git may have checked it out with CRLF.
    if (existsSync(file) && readFileSync(file, 'utf8').replaceAll('\r\n', '\n') === text) return false;
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text);
    return true;
  } catch (error) {
    throw new UserError(`Could not write ${file} (${(error as Error).message}): choose another path.`);
  }
}
