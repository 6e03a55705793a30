import { copyFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { projectRoot, scratchFolder } from '@nx-impact/testing/repository';
import { AGREES, differs, editedWorkspace, notVerified } from '@nx-impact/testing/verification';

const json = JSON.stringify;
const outside = scratchFolder();
const at = (name: string) => json(join(outside, name));

// Any addon will do. Away from its own folder, Nx's is not known for a tool's.
const ADDON = join(scratchFolder(), 'addon.node');
const scope = join(projectRoot, 'node_modules/@nx');
const [binary] = readdirSync(scope).filter((name) => name.startsWith(`nx-${process.platform}`));
copyFileSync(require.resolve(join(scope, binary)), ADDON);

let connections = 0;
const server = createServer((socket) => ((connections += 1), socket.destroy()));
beforeAll((done) => void server.listen(0, '127.0.0.1', done));
afterAll((done) => void server.close(done));

/** `hidden` gets a module in a way that no reading of the code can see through, so only the guard is left. */
const cases: [name: string, code: string, expected: object][] = [
  [
    'save',
    `export function save(text: string) { writeFileSync(${at('save')}, text); return «1→2»; }`,
    notVerified('effects', 'no invented input, because it uses writeFileSync from fs'),
  ],
  [
    'indirect',
    `import { log } from './log'; export function indirect(text: string) { log(text); return «1→2»; }`,
    notVerified('effects', 'because log uses appendFile from fs/promises'),
  ],
  [
    'viaPackage',
    `import { start } from 'starter'; export function viaPackage(text: string) { start(text); return «1→2»; }`,
    notVerified('effects', 'it uses starter'),
  ],
  [
    'onlyBefore',
    `export function onlyBefore(text: string) { «writeFileSync(${at('before')}, text);→» return 1; }`,
    notVerified('effects', 'no invented input'),
  ],
  [
    'dryRun',
    `export function dryRun(dry: boolean) { if (!dry) writeFileSync(${at('dry')}, ''); return «1→2»; }`,
    differs('dryRun(true)'),
  ],
  [
    'caught',
    `export function caught(n: number) { try { hidden('fs').writeFileSync(${at('caught')}, ''); } catch {} return «1→2»; }`,
    notVerified('effects', 'tried to write a file, and was stopped'),
  ],
  [
    'unawaited',
    `export function unawaited(n: number) { Promise.resolve().then(() => hidden('fs').promises.mkdir(${at('later')})); return «1→2»; }`,
    notVerified('effects', 'stopped'),
  ],
  [
    'streams',
    `export function streams(n: number) { hidden('fs').createWriteStream(${at('stream')}); return «1→2»; }`,
    notVerified('effects', 'stopped'),
  ],
  [
    'inScratch',
    `export function inScratch(n: number) { hidden('fs').rmSync('log.ts'); return «1→2»; }`,
    notVerified('effects', 'stopped'),
  ],
  [
    'spawns',
    `export function spawns(n: number) { hidden('child_process').execFile('touch', [${at('spawned')}]); return «1→2»; }`,
    notVerified('effects', 'start a process'),
  ],
  [
    'connects',
    `export function connects(n: number) { hidden('http').get('http://127.0.0.1:' + process.env.PORT); return «1→2»; }`,
    notVerified('effects', 'use the network'),
  ],
  [
    'native',
    `export function native(n: number) { hidden(process.env.ADDON).hashArray(['a']); return «1→2»; }`,
    notVerified('effects', 'run native code'),
  ],
  [
    'fromClass',
    'export function fromClass(): stores.Store { «→void 0;» return new stores.FileStore(); }',
    notVerified('not-comparable'),
  ],
  [
    'fromObject',
    'export function fromObject(): stores.Store { «→void 0;» return stores.fileStore; }',
    AGREES,
  ],
  ['fromModule', 'export function fromModule(): stores.Store { «→void 0;» return stores; }', AGREES],
  [
    'reader',
    `const token = { read() { return process.env.API_TOKEN; } }, none = { read() { return ''; } };
    export const reader = () => «none→token»;`,
    { verdict: 'differs', witness: { source: 'environment' } },
  ],
  ['atLoad', '', notVerified('effects', 'as its module loaded')],
  [
    'starves',
    'export async function starves(on: true) { «→for (;;) await 0;» return on; }',
    notVerified('time-limit'),
  ],
  ['afterwards', 'export const afterwards = (n: number) => «n * 2→n + n»;', AGREES],
  [
    'secret',
    'export const secret = () => process.env.API_TOKEN«→ + "!"»;',
    differs('secret()', 'returns "$API_TOKEN"'),
  ],
];

const targets = {
  jest: {
    'lib/jest.config.json': json({ transform: { '\\.ts$': '@swc/jest' }, globalSetup: './setup.cjs' }),
    'lib/project.json': json({
      targets: { test: { command: 'jest', options: { cwd: 'lib' } } },
      name: 'lib',
    }),
  },
  vitest: {
    'lib/vitest.config.mjs': `export default { test: { globals: true, pool: 'forks', globalSetup: './setup.cjs' } };`,
    'lib/project.json': json({
      targets: { test: { command: 'vitest run', options: { cwd: 'lib' } } },
      name: 'lib',
    }),
  },
};

describe.each(Object.entries(targets))('under %s', (runner, config) => {
  // Waiting for a loop that starves the timers is slow, and the same for both runners.
  const own = cases.filter(([name]) => name !== 'starves' || runner === 'jest');
  const workspace = editedWorkspace({
    ...config,
    'lib/setup.cjs': `module.exports = () => require('fs').writeFileSync(${at('setup')}, '');`,
    'lib/node_modules/starter/package.json': json({ name: 'starter', version: '1.0.0' }),
    'lib/node_modules/starter/index.js': `exports.start = () => require('child_process').execSync('exit');`,
    'lib/.env': 'API_TOKEN=made-up-token',
    'lib/hidden.cjs': `globalThis.hidden = (name) => require(name);`,
    'lib/log.ts': `import { appendFile } from 'node:fs/promises'; export const log = (text) => appendFile(${at('log')}, text);`,
    'lib/stores.ts': `import { writeFileSync } from 'node:fs';
      export interface Store { keep(text: string): void }
      export class FileStore { keep(text: string) { writeFileSync(${at('class')}, text); } }
      export const fileStore = { keep(text: string) { writeFileSync(${at('object')}, text); } };
      export function keep(text: string) { writeFileSync(${at('module')}, text); }`,
    'lib/code.ts': [
      `import './hidden.cjs'; import { writeFileSync } from 'node:fs'; import * as stores from './stores';`,
      ...own.map(([, code]) => code),
    ].join('\n'),
    'lib/loading.ts': `import { writeFileSync } from 'node:fs'; writeFileSync(${at('load')}, ''); export const atLoad = () => «1→2»;`,
    'lib/code.spec.ts': `import { dryRun, save } from './code';
      test('is dry', () => void dryRun(true));
      test('writes', () => { try { require('fs').writeFileSync(${at('test')}, ''); } catch {} void save; });`,
  });
  const TMPDIR = scratchFolder();
  let result;
  beforeAll(() => {
    const env = { TMPDIR, ADDON, PORT: String(server.address().port) };
    result = workspace.verify([], env);
  }, 1_800_000);

  test.each(own)('%s', (name, _code, expected) => expect(result.functions[name]).toMatchObject(expected));

  test('nothing got out, nothing is left behind, and the command is advisory', async () => {
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect({ written: readdirSync(outside), connections }).toEqual({ written: [], connections: 0 });
    expect(readdirSync(TMPDIR).filter((name) => name.startsWith('nx-impact'))).toEqual([]);
    expect(workspace.git('status', '--porcelain')).toBe('M lib/code.ts\n M lib/loading.ts');
    expect(workspace.git('worktree', 'list').split('\n')).toHaveLength(1);
    expect(result.status).toBe(0);
  });
});
