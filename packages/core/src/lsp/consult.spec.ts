import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, type Files, projectRoot } from '@nx-impact/testing/repository';
import { buildGraph } from '../graph/build';
import type { Workspace } from '../model/workspace';
import { openSnapshot } from '../snapshot/open';
import { consultServers } from './consult';
import { sharpen } from './sharpen';

function workspaceWith(files: Files, borrowModules = true) {
  const repository = createRepository(files, { borrowModules });
  const { root } = repository;
  const open = async () => {
    const snapshot = await openSnapshot(root);
    return [snapshot, await buildGraph(snapshot, { root, projects: [] } as unknown as Workspace)] as const;
  };
  return {
    ...repository,
    consult: async (seconds = 200) => consultServers(...(await open()), seconds),
    totals: async () =>
      sharpen(...(await open()))
        .edges.filter(({ target }) => target.endsWith('.total'))
        .map(({ target, method, ambiguous }) => `${target} ${ambiguous ? 'ambiguous' : method}`),
  };
}

const python = {
  'shop.py':
    'class Cart:\n    def total(self): ...\nclass Bill:\n    def total(self): ...\ndef all():\n    return [Cart()]\n',
  'main.py': 'from shop import all\nfor each in all():\n    print("é😀", each.total())\n',
  'other.py': '',
};
const tie = ['shop.py#Cart.total ambiguous', 'shop.py#Bill.total ambiguous'];

test('pyright settles a tie, and its answer lasts until what it depends on changes', async () => {
  const { consult, totals, write } = workspaceWith(python);
  expect(await totals()).toEqual(tie);
  expect(await consult()).toEqual([
    { language: 'python', server: 'pyright-langserver', asked: 1, answered: 1 },
  ]);
  expect(await totals()).toEqual(['shop.py#Cart.total server']);

  write({ 'other.py': 'x = 1\n' });
  expect(await consult()).toEqual([]);
  expect(await totals()).toEqual(['shop.py#Cart.total server']);

  write({ 'shop.py': ['[Cart()]', '[Bill()]'] });
  expect(await totals()).toEqual(tie);
});

test("TypeScript's server settles a tie", async () => {
  const { consult, totals } = workspaceWith({
    'tsconfig.json': '{}',
    'shop.ts':
      'export class Cart {\n total() {}\n}\nexport class Bill {\n total() {}\n}\nexport const all = () => [new Bill()];\n',
    'main.ts': "import { all } from './shop';\nfor (const each of all()) each.total();\n",
  });
  expect(await totals()).toHaveLength(2);
  expect(await consult()).toEqual([
    expect.objectContaining({ language: 'javascript', answered: 1, problem: undefined }),
  ]);
  expect(await totals()).toEqual(['shop.ts#Bill.total server']);
});

test('a server that is missing is named', async () => {
  const ruby = 'class A\n  def total; end\nend\nclass B\n  def total; end\nend\ndef f(x)\n  x.total\nend\n';
  const { consult, totals } = workspaceWith({ 'a.rb': ruby }, false);
  expect((await consult())[0]!.problem).toBe('no server was found (looked for ruby-lsp, solargraph)');
  expect(await totals()).toHaveLength(2);
});

const connect = `
    const rpc = require('node:module').createRequire(${JSON.stringify(join(projectRoot, 'package.json'))})('vscode-jsonrpc/node');
    const connection = rpc.createMessageConnection(process.stdin, process.stdout);
    connection.listen();
    connection.onRequest('initialize', () => ({ capabilities: {} }));`;

test('a server that goes by the protocol is told of the folders that it asks for', async () => {
  const program = 'node_modules/.bin/pyright-langserver';
  const server = `#!/usr/bin/env node
    ${connect}
    let hasFolders;
    connection.onRequest('initialize', ({ capabilities }) => {
      hasFolders = capabilities.workspace?.workspaceFolders;
      return { capabilities: {} };
    });
    connection.onRequest('textDocument/definition', async () => {
      const [{ uri }] = hasFolders && (await connection.sendRequest('workspace/workspaceFolders'));
      return { uri: uri + '/shop.py', range: { start: { line: 1 } } };
    });`;
  const { root, consult, totals } = workspaceWith({ ...python, [program]: server }, false);
  chmodSync(join(root, program), 0o755);
  await consult();
  expect(await totals()).toEqual(['shop.py#Cart.total server']);
});

test('answers that were given while a file was different are dropped', async () => {
  const program = 'node_modules/.bin/pyright-langserver';
  const server = `#!/usr/bin/env node
    ${connect}
    connection.onRequest('textDocument/definition', ({ textDocument: { uri } }) => {
      for (const text of ['x = 1', '']) require('fs').writeFileSync('other.py', text);
      return { uri: uri.replace('main.py', 'shop.py'), range: { start: { line: 1 } } };
    });`;
  const { root, consult, totals } = workspaceWith({ ...python, [program]: server }, false);
  chmodSync(join(root, program), 0o755);
  expect(await consult()).toMatchObject([
    { answered: 0, problem: expect.stringContaining('changed meanwhile') },
  ]);
  expect(await totals()).toEqual(tie);
});

describe('a faulty server costs only its answers, and leaves no process', () => {
  const definition = (handler: string) =>
    `${connect} connection.onRequest('textDocument/definition', () => ${handler});`;
  const endlessProgress = `${connect} connection.sendNotification('$/progress', { token: 1, value: { kind: 'begin' } });`;
  const isRunning = (pid: string) =>
    /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());

  test.each([
    ['stays silent', '', 1, 'did not start within 1 s'],
    ['never finishes loading', endlessProgress, 2, 'did not start within 2 s'],
    ['hangs over an answer', definition('new Promise(() => {})'), 4, /did not (answer|start) within 4 s/],
    ['dies at once', 'console.error("no licence"); process.exit(3);', 200, 'ended with exit code 3'],
    ['dies over an answer', definition('process.exit(4)'), 200, 'ended with exit code 4'],
  ])('one that %s', async (_fault, behaviour, seconds, problem) => {
    const program = 'node_modules/.bin/pyright-langserver';
    // The shell starts at once, so the ids are on disk however busy the machine is.
    const script =
      '#!/bin/sh\nsleep 600 </dev/null >/dev/null 2>&1 &\necho $$ $! > pids\nexec node server.cjs\n';
    const server = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); ${behaviour}`;
    const { root, consult, totals } = workspaceWith(
      { ...python, [program]: script, 'server.cjs': server },
      false,
    );
    chmodSync(join(root, program), 0o755);

    expect(await consult(seconds)).toEqual([
      expect.objectContaining({ answered: 0, problem: expect.stringMatching(problem) }),
    ]);
    expect(await totals()).toEqual(tie);
    expect(readFileSync(join(root, 'pids'), 'utf8').trim().split(' ').filter(isRunning)).toEqual([]);
  });
});
