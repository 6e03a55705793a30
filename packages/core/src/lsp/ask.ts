import { isAbsolute, posix, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy } from '../model/group';
import { languageServers } from '../languages/servers';
import type { SymbolGraph } from '../model/graph';
import type { Snapshot } from '../model/snapshot';
import type { Answer } from './answers';
import { createClient, type Definition } from './client';
import { lastName, type Question } from './questions';
import { findServer, startProcess } from './server-process';

export interface Asked {
  /** The program that answered. */
  readonly server: string | undefined;
  readonly answers: ReadonlyMap<Question, Answer>;
  /** Why some questions have no answer. */
  readonly problem: string | undefined;
}

/** Asks one server about the references of one language. It never throws for a server's fault. */
export async function askServer(
  language: string,
  questions: readonly Question[],
  { snapshot, graph }: { snapshot: Snapshot; graph: SymbolGraph },
  limitSeconds: number,
): Promise<Asked> {
  const { root } = snapshot;
  const { servers = [], roots, languageId } = languageServers[language] ?? {};
  const marked = [...snapshot.files.keys()].filter((file) => roots?.test(file)).map(posix.dirname);
  const isOutermost = (folder: string) =>
    !marked.some((outer) => outer !== folder && (outer === '.' || folder.startsWith(`${outer}/`)));
  const folders = marked.length > 0 ? [...new Set(marked.filter(isOutermost))] : ['.'];
  const byFile = groupBy(questions, ({ file }) => file);
  const interpret = interpreter(snapshot, graph);
  const answers = new Map<Question, Answer>();
  const problems: string[] = [];

  for (const server of servers) {
    const file = await findServer(root, server);
    if (!file) continue;
    const client = createClient(root, server, startProcess(root, file, server), limitSeconds);
    try {
      await client.start(folders);
      for (const [path, own] of byFile) {
        const found = await client.definitions(path, languageId!(path), snapshot.read(path)!, own);
        own.forEach(
          (question, index) => found[index] && answers.set(question, interpret(question, found[index])),
        );
      }
      return { server: server.program, answers, problem: undefined };
    } catch (error) {
      problems.push(`${server.program} ${(error as Error).message}`);
      if (answers.size > 0) return { server: server.program, answers, problem: problems.join('; ') };
    } finally {
      await client.stop();
    }
  }
  const missing = `no server was found (looked for ${servers.map(({ program }) => program).join(', ')})`;
  return { server: undefined, answers, problem: problems.join('; ') || missing };
}

/** A definition stands for the innermost symbol around it that has the name asked about. */
function interpreter({ root, files }: Snapshot, graph: SymbolGraph) {
  const nodesIn = groupBy(graph.nodes.values(), ({ file }) => file);
  return ({ name }: Question, definitions: readonly Definition[]): Answer => {
    const inside = definitions.flatMap(({ uri, line }) => {
      const path = uri.startsWith('file:') ? relative(root, fileURLToPath(uri)) : undefined;
      const file = path?.replaceAll(sep, '/');
      return file && !isAbsolute(file) && files.has(file) ? [{ file, line }] : [];
    });
    if (inside.length === 0) return definitions.length > 0 ? 'external' : [];
    const symbols = inside.flatMap(({ file, line }) => {
      const around = nodesIn.get(file)?.filter((node) => node.line <= line && line <= node.endLine);
      return around?.findLast((node) => lastName(node.name) === name)?.id ?? [];
    });
    return symbols.length > 0 ? [...new Set(symbols)].sort() : 'not a symbol';
  };
}
