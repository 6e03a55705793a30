import { z } from 'zod';
import { UserError } from '../model/error';
import { FORMAT_VERSION, type GraphDocument } from './document';
import type { Layout } from './write';

const schema = z.looseObject({
  graph: z.looseObject({ format_version: z.number().optional() }).default({}),
  nodes: z.array(z.looseObject({ id: z.string() })),
  links: z.array(z.looseObject({ source: z.string(), target: z.string(), relation: z.string() })),
  hyperedges: z.array(z.looseObject({ nodes: z.array(z.string()).default([]) })).optional(),
});

/** Whatever a file says of these, what is written is a directed multigraph. */
const FIXED_KEYS = ['directed', 'multigraph'];

/** Reads an export in any layout. `name` is for messages. */
export function parseExport(text: string, name: string): GraphDocument {
  const refuse = (fault: string) =>
    new UserError(`${name} is not an exported graph (${fault}): write it again with nx-impact export.`);
  let json: { graph?: { format_version?: number } } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse((error as Error).message);
  }
  const version = json?.graph?.format_version ?? FORMAT_VERSION;
  if (version > FORMAT_VERSION) {
    throw new UserError(
      `${name} has format version ${version}, which is newer than this: upgrade nx-impact.`,
    );
  }
  const { data, error } = schema.safeParse(json);
  if (data) {
    const { graph, nodes, links, hyperedges, ...rest } = data;
    const others = Object.entries(rest).filter(([key]) => !FIXED_KEYS.includes(key));
    return { graph, nodes, links, hyperedges, others: Object.fromEntries(others) };
  }
  const { path, message } = error.issues[0]!;
  throw refuse([z.core.toDotPath(path), message].filter(Boolean).join(': '));
}

export function layoutOf(text: string): Layout {
  return text.trim().includes('\n') ? 'lines' : 'compact';
}
