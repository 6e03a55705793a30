import { type CallToolResult, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { messageOf } from '@nx-impact/core/model';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace';
import { version } from '../../../../package.json';
import { printNote } from '../queries/print';
import { bounded } from './bound';
import { callCommand, type Call, type Fields } from './call';
import { outputSchemaOf } from './output-schema';
import { tools } from './tools';

const instructions =
  'Answers come from the working tree of an Nx workspace as it is at each call, and paths are from its root. ' +
  'An answer with `truncated` is not whole: ask again with `offset` before you rely on what it lacks.';
const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };
const LONGEST_NOTE = 4000;

/** Serves until standard input closes. */
export function serve(folder: string): void {
  const root = findWorkspaceRoot(folder);
  serveStdio(() => createServer(root), { onerror: (error) => printNote(error.message) });
}

function createServer(root: string): McpServer {
  const server = new McpServer({ name: 'nx-impact', version }, { instructions });
  // Calls take turns, so that the first fills the cache for the others and a burst does not take every core.
  let previous: Promise<unknown> = Promise.resolve();
  for (const [name, tool] of Object.entries(tools)) {
    const offset = z.int().min(0).optional().describe(`Skip this many of the ${tool.paged}.`);
    const inputSchema = z.strictObject({ ...tool.inputs, ...(tool.paged && { offset }) });
    const outputSchema = fromJsonSchema(outputSchemaOf(name, tool.dropped));
    const config = { description: tool.description, inputSchema, outputSchema, annotations };
    server.registerTool(name, config, (inputs, { mcpReq: { signal } }) => {
      const result = previous.then(() => resultOf({ root, name, tool, inputs, signal })).catch(failureOf);
      previous = result;
      return result;
    });
  }
  return server;
}

async function resultOf(call: Call): Promise<CallToolResult> {
  call.signal.throwIfAborted();
  const { offset = 0, ...inputs } = call.inputs;
  const { paged, dropped } = call.tool;
  const { answer, notes } = await callCommand({ ...call, inputs });
  const kept = Object.entries(answer).filter(([field]) => !dropped?.includes(field));
  const page: Fields = Object.fromEntries(
    kept.map(([field, value]) => [
      field,
      field === paged && Array.isArray(value) ? value.slice(Number(offset)) : value,
    ]),
  );
  const structuredContent = bounded(page);
  // Clients that do not read structured content get the same as text.
  const texts = [JSON.stringify(structuredContent), notes.slice(0, LONGEST_NOTE)].filter(Boolean);
  return { structuredContent, content: texts.map((text) => ({ type: 'text', text })) };
}

function failureOf(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: 'text', text: messageOf(error).slice(0, LONGEST_NOTE) }] };
}
