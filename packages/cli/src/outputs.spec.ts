import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Command } from 'commander';
import { schemaErrors } from '@nx-impact/testing/output-schemas';
import { bin, cleanEnv, projectRoot } from '@nx-impact/testing/repository';
import { createShop } from '@nx-impact/testing/shop';
import { commands } from './commands/registry';

const hotspot = { minScore: 1, minCallers: 1, minCallees: 1 };
const exceptions = [
  { rule: 'deep-import', path: 'web/**', reason: 'It is being moved.' },
  { symbol: 'gone.ts#gone', reason: 'It was a hub.' },
];
const targets = { test: { command: 'jest', options: { cwd: 'math' } }, e2e: { command: 'cypress run' } };
const { root, cli, write } = createShop(
  { gate: { rules: { hotspot }, exceptions }, export: { out: '.nx/graph.json' } },
  {
    'math/project.json': JSON.stringify({ name: 'math', targets }),
    'math/jest.config.js': 'module.exports = {};',
  },
);
write({
  'math/src/math.ts': ['return Math.round(n);', 'return Math.round(add(n, 0));'],
  'math/src/loop.ts': `import { Cart } from '@shop/cart';\nimport { round } from './math';\nexport const f = () => [Cart, round(1)];`,
  'math/src/##[group].spec.ts': '',
  'web/src/deep.ts': `import '../../math/src/math';`,
  'web/src/broken.ts': 'function (',
  '.nx/trace.log': 'at round (math/src/math.ts:5:3)',
});

test('a test that a list of targets swallowed is asked for first', () =>
  expect(cli(['why', '--target', 'test', 'round.spec.ts'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('before any flag'),
  }));

test.each([
  ['select', 'select', ['tests', 'wholeTargets']],
  ['why round.spec.ts', 'why', ['tests']],
  ['gate', 'gate', ['findings', 'excepted', 'staleExceptions']],
  ['review', 'gate', ['findings']],
  ['doctor', 'doctor', ['targets']],
  ['index', 'index', ['unparsed']],
  ['impact add', 'impact', ['symbols', 'tests']],
  ['refs add', 'refs', ['references']],
  ['callees round', 'callees', ['calls', 'unresolved']],
  ['path checkout add', 'path', ['steps']],
  ['outline cart/src/cart.ts', 'outline', ['items']],
  ['context --trace .nx/trace.log --max-tokens 99', 'context', ['files']],
  ['blueprint', 'blueprint', ['modules', 'clusters']],
  ['clusters', 'clusters', ['clusters']],
  ['graph --focus add', 'graph', []],
  ['graph --affected', 'graph', []],
  ['stats', 'stats', ['languages', 'hotspots', 'coupledFiles', 'coupledProjects']],
])('%s --json follows the schema %s', (command, schema, lists) => {
  const { stdout } = cli([...command.split(' '), '--json']);
  const output = JSON.parse(stdout);
  expect(schemaErrors(schema, output)).toEqual([]);
  expect(lists.filter((list) => output[list].length === 0)).toEqual([]);
  expect(stdout).not.toContain('##[');
});

test('every command that prints JSON has a schema', () => {
  const program = new Command();
  for (const register of commands) register(program);
  const lacking = program.commands
    .filter(({ options }) => options.some(({ long }) => long === '--json'))
    .map((command) => command.name().replace('review', 'gate'))
    .filter((name) => !existsSync(join(projectRoot, `schemas/output/${name}.json`)));
  expect(lacking).toEqual([]);
});

test("a file's name is no command to a CI runner", () =>
  expect(cli(['select']).stdout).toContain(String.raw`math/src/##\u005bgroup].spec.ts`));

test('a reader that leaves early causes no error', async () => {
  const child = spawn(process.execPath, [bin, 'export', '--out', '-'], { cwd: root, env: cleanEnv() });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
});
