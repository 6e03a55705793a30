import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bin, cleanEnv } from '@nx-impact/testing/repository';
import { createShop } from '@nx-impact/testing/shop';

const { root, cli, git, write, commit } = createShop({ export: { out: 'docs/graph.json', lines: true } });
const exported = () => readFileSync(join(root, 'docs/graph.json'), 'utf8');
const json = (...args: string[]) => JSON.parse(cli([...args, '--json']).stdout);
const inFolder = (folder: string, args: string[], input?: string) =>
  spawnSync(process.execPath, [bin, ...args], {
    cwd: join(root, folder),
    env: cleanEnv(),
    encoding: 'utf8',
    input,
  });

test('index writes the configured export once', () => {
  expect(json('index')).toMatchObject({ schemaVersion: 1, files: 7, export: { written: true } });
  const { mtimeMs } = statSync(join(root, 'docs/graph.json'));
  expect(cli(['export']).stdout).toContain('is up to date');
  expect(cli(['export', '--focus', 'add', '--format', 'mermaid']).stdout).toContain('-->|calls|');
  expect(statSync(join(root, 'docs/graph.json')).mtimeMs).toBe(mtimeMs);
  commit();
});

test('queries answer in text and JSON, with paths from the current folder', () => {
  expect(json('impact', 'add', '--depth', '1')).toMatchObject({
    schemaVersion: 1,
    symbols: [{ id: 'cart/src/cart.ts#Cart.total', depth: 1 }],
  });
  expect(inFolder('math', ['refs', 'src/math.ts:2']).stdout).toBe(
    'math/src/math.ts#add: 1 reference\n  cart/src/cart.ts:4:12  calls in Cart.total\n',
  );
  expect(cli(['callees', 'checkout']).stdout).toContain('cart/src/cart.ts#Cart.total');
  expect(cli(['path', 'checkout', 'add']).stdout).toContain('calls math/src/math.ts#add');
  expect(cli(['stats']).stdout).toContain('7 files in 1 language');
  expect(inFolder('cart', ['outline', 'src/cart.ts']).stdout).toContain('3    total(prices: number[])');
});

test('a cluster has one number in the list and in the export, and is a focus by that or by its name', () => {
  const [{ id, name, symbols }] = json('clusters').clusters;
  expect(JSON.parse(exported()).nodes).toContainEqual(
    expect.objectContaining({ id: symbols[0], community: id, community_name: name }),
  );
  for (const focus of [id, name]) {
    const { nodes } = JSON.parse(cli(['export', '--focus', `${focus}`]).stdout);
    expect(nodes.filter(({ community }) => community === id).map(({ id }) => id)).toEqual(
      expect.arrayContaining(symbols),
    );
  }
  expect(cli(['export', '--no-cluster', '--out', '-']).stdout).not.toMatch(/community|hyperedges/);
});

test('a trace comes from standard input, or from a file as PowerShell saves it', () => {
  const trace = '    at checkout (C:\\ci\\web\\src\\checkout.ts:4:15)\r\n';
  expect(
    JSON.parse(inFolder('.', ['context', '--trace', '-', '--depth', '1', '--json'], trace).stdout).files,
  ).toMatchObject([
    { file: 'web/src/checkout.ts', degree: 0 },
    { file: 'cart/src/index.ts', degree: 1 },
  ]);
  writeFileSync(join(root, '.nx/trace.log'), `\uFEFF${trace}`, 'utf16le');
  const { stdout, stderr } = cli(['context', '--trace', '.nx/trace.log', '--max-tokens', '70']);
  expect(stdout).toMatch(/^==> web\/src\/checkout.ts \(degree 0, source\) <==\nimport/);
  expect(stderr).toContain('4 files did not fit');
});

test.each([
  [['impact', 'ad'], 'Did you mean add?'],
  [['impact', 'add', '--depth', 'two'], 'whole number'],
  [['outline', 'nx.json'], 'not supported'],
  [['outline', 'missing.ts'], 'Could not read'],
  [['outline', '.nx/broken.ts'], 'syntax error on line 1'],
  [['outline', '.nx/deep.ts'], 'the parser crashed'],
  [['graph', '--file', 'graph.png'], '.html or .json'],
  [['merge', 'nx.json', '--out', 'docs/graph.json'], 'nx.json is not an exported graph'],
  [['merge', 'docs/graph.json', '--out', 'nx.json'], 'nx.json exists and is not an exported graph'],
  [['merge', 'docs/graph.json', '--out', 'docs'], 'docs exists and is not an exported graph'],
])('%j ends in a clear error', (args, message) => {
  write({ '.nx/broken.ts': 'function (', '.nx/deep.ts': '['.repeat(50_000) + ']'.repeat(50_000) });
  expect(cli(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(git('status', '--porcelain')).toBe('');
});

test('the affected view leads from a selected test to the changed symbol', () => {
  commit({
    'math/project.json':
      '{ "name": "math", "targets": { "test": { "command": "jest", "options": { "cwd": "math" } } } }',
    'math/jest.config.js': 'module.exports = {};',
  });
  write({ 'math/src/math.ts': ['Math.round', 'Math.floor'] });
  const { graph } = json('graph', '--base', 'main');
  git('checkout', '.');
  expect(graph.dependencies).toMatchObject({ 'round.spec.ts': [{ target: 'round (changed)' }] });
});

test('git merges two branches that both changed the export into what a new export would be', () => {
  const quoted = (path: string) => `"${path.replaceAll('\\', '/')}"`;
  git(
    'config',
    'merge.nx-impact.driver',
    `${quoted(process.execPath)} ${quoted(bin)} merge --ancestor %O %A %B --out %A`,
  );
  commit({ '.gitattributes': 'docs/graph.json merge=nx-impact\n' });
  const onBranch = (branch: string, changes: Parameters<typeof write>[0]) => {
    git('checkout', '--quiet', '-b', branch, 'main');
    write(changes);
    cli(['export']);
    commit();
  };
  onBranch('theirs', {
    'math/src/round.spec.ts': null,
    'math/src/math.ts': ['export function round(n: number) {\n  return Math.round(n);\n}\n', ''],
    'cart/src/cart.ts': ['  clear() {}', '\n\n  clear() {}\n  double = () => 2;'],
  });
  onBranch('ours', {
    'math/src/math.ts': [
      'export function add',
      'export const twice = (n) => add(n, n);\nexport function add',
    ],
    'cart/src/cart.ts': ['import', '// The cart.\nimport'],
  });
  git('merge', '--no-edit', 'theirs');
  expect(git('status', '--porcelain')).toBe('');
  expect(exported()).toContain('math.ts#twice');
  expect(exported()).not.toContain('round');
  expect(exported()).toBe(cli(['export', '--out', '-']).stdout);
});

test('a watcher keeps the export current through a new folder, a syntax error and a deletion', async () => {
  const watcher = spawn(process.execPath, [bin, 'index', '--watch'], { cwd: root, env: cleanEnv() });
  const lines = createInterface(watcher.stdout)[Symbol.asyncIterator]();
  const printed = async (text: string) => {
    for (let line = await lines.next(); !line.value.includes(text); line = await lines.next());
  };
  try {
    await printed('Indexed');
    write({ 'web/src/new/tax.ts': 'export const tax = 1;' });
    await printed('Wrote');
    expect(exported()).toContain('tax.ts#tax');
    write({ 'web/src/new/tax.ts': 'export const (' });
    await printed('Could not parse web/src/new/tax.ts');
    await printed('Wrote');
    write({ 'web/src/new/tax.ts': null });
    await printed('Wrote');
    expect(exported()).not.toContain('tax.ts');
  } finally {
    watcher.kill();
    await once(watcher, 'close');
  }
});
