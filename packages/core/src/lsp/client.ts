import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type { Location } from '../model/graph';
import type { Server } from '../model/language-server';
import type { ServerProcess } from './server-process';

/** Where a server says that something is defined. The line counts from 1. */
export interface Definition {
  readonly uri: string;
  readonly line: number;
}

/** Its methods reject with a phrase for the user once the server hangs or dies. */
export interface Client {
  start(folders: readonly string[]): Promise<void>;
  /** Undefined where the server refuses the question. */
  definitions(
    file: string,
    languageId: string,
    text: string,
    places: readonly Location[],
  ): Promise<(Definition[] | undefined)[]>;
  stop(): Promise<void>;
}

type Range = { start: { line: number } };
type Answer = { uri: string; range: Range } | { targetUri: string; targetSelectionRange: Range };

/** A server may pause between two steps of loading. */
const QUIET_MILLISECONDS = 500;
/** The protocol's `ContentModified` and `ServerCancelled`, which ask the client to try again. */
const TRY_AGAIN = [-32801, -32802];

export function createClient(
  root: string,
  server: Server,
  child: ServerProcess,
  limitSeconds: number,
): Client {
  // A write fails only if the server has gone, and `ended` says so. The library would leave the rejection unhandled.
  const writer = new StreamMessageWriter(child.stdin);
  const write = writer.write.bind(writer);
  writer.write = (message) => write(message).catch(() => {});
  const connection = createMessageConnection(new StreamMessageReader(child.stdout), writer);
  const uriOf = (path: string) => pathToFileURL(join(root, path)).href;

  const working = new Set<unknown>();
  let lastNews = Date.now();
  let isReady = !server.ready;
  connection.onUnhandledProgress(({ token, value }) => {
    if (value?.kind === 'begin') working.add(token);
    if (value?.kind === 'end' && working.delete(token)) lastNews = Date.now();
  });
  connection.onNotification((method, params) => {
    if (method === server.ready?.method) isReady ||= server.ready.test(params as Record<string, unknown>);
  });
  let workspaceFolders: { uri: string; name: string }[] = [];
  connection.onRequest('workspace/workspaceFolders', () => workspaceFolders);
  connection.onRequest('workspace/configuration', ({ items }: { items: unknown[] }) => items.map(() => null));
  // No other request needs more than an acknowledgement.
  connection.onRequest(() => null);
  connection.listen();

  async function within<Result>(
    seconds: number,
    doing: string,
    work: (signal: AbortSignal) => Promise<Result>,
  ) {
    const done = new AbortController();
    const { signal } = done;
    const fail = (reason: string) => Promise.reject(new Error(reason));
    const late = sleep(seconds * 1000, `did not ${doing} within ${seconds} s`, { signal });
    const failure = Promise.race([late, child.ended]).then(fail);
    // A closed connection is noticed before the exit that explains it.
    const explained = (error: unknown) => (error instanceof ResponseError ? Promise.reject(error) : failure);
    try {
      return await Promise.race([work(signal).catch(explained), failure]);
    } finally {
      done.abort();
    }
  }

  async function idle(signal: AbortSignal, quiet: number) {
    while (!isReady || working.size > 0 || Date.now() - lastNews < quiet)
      await sleep(20, undefined, { signal });
  }

  async function definitionsAt(
    uri: string,
    { line, column }: Omit<Location, 'file'>,
    signal: AbortSignal,
  ): Promise<Definition[] | undefined> {
    try {
      const position = { line: line - 1, character: column };
      const answer = await connection.sendRequest<Answer | Answer[] | null>('textDocument/definition', {
        textDocument: { uri },
        position,
      });
      return [answer ?? []]
        .flat()
        .map((found) =>
          'uri' in found
            ? { uri: found.uri, line: found.range.start.line + 1 }
            : { uri: found.targetUri, line: found.targetSelectionRange.start.line + 1 },
        );
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      if (!TRY_AGAIN.includes(error.code)) return undefined;
      await sleep(QUIET_MILLISECONDS, undefined, { signal });
      return definitionsAt(uri, { line, column }, signal);
    }
  }

  return {
    start: (folders) =>
      within(limitSeconds, 'start', async (signal) => {
        workspaceFolders = folders.map((folder) => ({
          uri: uriOf(folder),
          name: basename(join(root, folder)),
        }));
        await connection.sendRequest('initialize', {
          processId: process.pid,
          rootUri: uriOf('.'),
          workspaceFolders,
          initializationOptions: server.initializationOptions ?? {},
          capabilities: {
            workspace: { workspaceFolders: true },
            window: { workDoneProgress: true },
            textDocument: { definition: { linkSupport: true } },
            experimental: { serverStatusNotification: true },
          },
        });
        await connection.sendNotification('initialized', {});
        lastNews = Date.now();
        await idle(signal, QUIET_MILLISECONDS);
      }),

    async definitions(file, languageId, text, places) {
      const uri = uriOf(file);
      const notify = (method: string, textDocument: object) =>
        within(limitSeconds, 'answer', () => connection.sendNotification(method, { textDocument }));
      await notify('textDocument/didOpen', { uri, languageId, version: 1, text });
      // Loading may begin late, or only once a file is open.
      await within(limitSeconds, 'finish loading', (signal) => idle(signal, 0));
      const answers: (Definition[] | undefined)[] = [];
      for (const place of places)
        answers.push(await within(limitSeconds, 'answer', (signal) => definitionsAt(uri, place, signal)));
      await notify('textDocument/didClose', { uri });
      return answers;
    },

    async stop() {
      const politely = async () => {
        await connection.sendRequest('shutdown');
        await connection.sendNotification('exit');
        await child.ended;
      };
      // However it takes this, it is gone afterwards.
      await within(1, 'stop', politely).catch(() => {});
      await child.kill();
      connection.dispose();
    },
  };
}
