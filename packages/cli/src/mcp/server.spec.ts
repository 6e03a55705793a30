import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { bin, cleanEnv, scratchFolder } from '@nx-impact/testing/repository';
import { createShop } from '@nx-impact/testing/shop';
import { MOST_BYTES } from './bound';

const CALLS = 900;
const targets = { test: { command: 'jest', options: { cwd: 'math' } } };
const { root, git, write } = createShop(
  {},
  {
    'math/project.json': JSON.stringify({ name: 'math', targets }),
    'math/jest.config.js': 'module.exports = {};',
    'web/src/busy.ts': `function tick() {}\n${'tick();\n'.repeat(CALLS)}`,
  },
);
const elsewhere = scratchFolder();
writeFileSync(join(elsewhere, 'private.ts'), 'export const key = 1;');
symlinkSync(join(elsewhere, 'private.ts'), join(root, 'node_modules/linked.ts'));
mkdirSync(join(elsewhere, 'package'));
symlinkSync(join(elsewhere, 'package'), join(root, 'node_modules/linked'));
write({ 'math/src/math.ts': ['Math.round', 'Math.floor'], 'math/src/loop.ts': `import '@shop/cart';` });

const client = new Client({ name: 'spec', version: '1' });
const server = { command: process.execPath, args: [bin, 'mcp', root], cwd: elsewhere, env: cleanEnv() };
beforeAll(async () => {
  await client.connect(new StdioClientTransport(server));
  // The client checks each answer against the schema that it was given here.
  await client.listTools();
});
afterAll(() => client.close());

const call = (name: string, args: object) => client.callTool({ name, arguments: args }, { timeout: 300_000 });
const ask = async (name: string, args: object) => (await call(name, args)).structuredContent;

const some = (fields: object) => expect.arrayContaining([expect.objectContaining(fields)]);
const examples = {
  select: [{ base: 'main', target: ['test'] }, { tests: [{ file: 'math/src/round.spec.ts' }] }],
  why: [{ test: 'round.spec.ts', files: ['math/src/math.ts'] }, { selected: true }],
  impact: [{ symbol: 'add', depth: 1 }, { symbols: [{ id: 'cart/src/cart.ts#Cart.total' }] }],
  refs: [{ symbol: 'add' }, { references: [{ file: 'cart/src/cart.ts', line: 4 }] }],
  callees: [{ symbol: 'Cart.total' }, { calls: [{ target: 'math/src/math.ts#add' }] }],
  path: [
    { from: 'checkout', to: 'add' },
    { found: true, steps: [{}, {}] },
  ],
  outline: [{ file: 'cart/src/cart.ts' }, { items: some({ name: 'Cart.total', line: 3 }) }],
  context: [
    { trace: 'at round (math/src/math.ts:5:3)', maxTokens: 200 },
    { files: [{ lines: [5], text: expect.stringContaining('Math.floor') }] },
  ],
  gate: [{}, { passed: false, findings: some({ rule: 'new-cycle' }) }],
  blueprint: [{ project: 'cart' }, { modules: [{ file: 'cart/src/cart.ts' }] }],
};

test('every tool has both schemas, and says that it only reads', async () => {
  const { tools } = await client.listTools();
  expect(tools).toMatchObject(
    Object.keys(examples).map((name) => ({
      name,
      inputSchema: { type: 'object' },
      outputSchema: { required: expect.arrayContaining(['schemaVersion']) },
      annotations: { readOnlyHint: true },
    })),
  );
});

test.each(Object.entries(examples))("the SDK's client calls %s", async (name, [args, expected]) => {
  const before = git('status', '--porcelain');
  const result = await call(name, args);
  expect(result).toMatchObject({ structuredContent: expected });
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  expect(git('status', '--porcelain')).toBe(before);
});

test('the next answer follows an edit', async () => {
  write({ 'web/src/tax.ts': `import { add } from '@shop/math';\nexport const tax = add(1, 2);` });
  expect((await ask('refs', { symbol: 'add' })).references).toEqual(some({ file: 'web/src/tax.ts' }));
});

test('a long answer is cut, says so, and goes on from an offset', async () => {
  const first = await ask('refs', { symbol: 'tick' });
  const shown = first.references.length;
  expect(JSON.stringify(first).length).toBeLessThanOrEqual(MOST_BYTES);
  expect(first.truncated).toEqual([{ path: 'references', shown, total: CALLS }]);
  const next = await ask('refs', { symbol: 'tick', offset: shown });
  expect(next.references[0].line).toBe(first.references.at(-1).line + 1);
});

test.each([
  ['refs', { symbol: 'ad' }, 'Did you mean add'],
  ['refs', { symbol: '--help' }, 'No symbol or indexed file matches "--help"'],
  ['refs', { name: 'add' }, 'symbol'],
  ['gate', { base: '--output=written' }, '--output=written'],
  ['outline', { file: join(elsewhere, 'private.ts') }, 'outside the workspace'],
  ['outline', { file: 'node_modules/linked.ts' }, 'outside the workspace'],
  ['outline', { file: 'node_modules/linked/../private.ts' }, 'Could not read'],
  ['blueprint', { project: 'carts' }, 'did you mean cart?'],
])('%s of %j is an error that names its cause', async (name, args, message) => {
  expect(await call(name, args)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(message) }],
  });
  expect(git('status', '--porcelain')).not.toContain('written');
});

test('the server ends with its input, and refuses a folder that is in no workspace', () => {
  const start = (cwd: string) =>
    spawnSync(process.execPath, [bin, 'mcp'], { cwd, input: '', encoding: 'utf8' });
  expect(start(root)).toMatchObject({ status: 0, stdout: '' });
  expect(start(elsewhere)).toMatchObject({ status: 2, stderr: expect.stringContaining('no nx.json') });
});
