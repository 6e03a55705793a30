import { createEndToEndWorkspace, freePorts } from '@nx-impact/testing/end-to-end';

const LOGIC = 'app/logic.ts';
const NAMES = ['stock', 'fee', 'help', 'version', 'unused'];
const edit = (name: string) => ({ [LOGIC]: [`'${name}'`, `'${name}!'`] });

const asks = (port: number, name: string) =>
  `test('answers', async () => expect(await (await fetch('http://127.0.0.1:${port}/${name}')).text()).toBe('${name}'));`;
const prints = (name: string) => `test('prints', () =>
  expect(require('child_process').execFileSync('node', ['../dist/cli.js', '${name}']).toString()).toBe('${name}'));`;
const waitFor = (port: number) =>
  `while (!(await fetch('http://127.0.0.1:${port}').catch(() => {}))) await new Promise((done) => setTimeout(done, 50));`;
const project = (name: string, command: string, dependsOn: string) =>
  JSON.stringify({
    name,
    implicitDependencies: ['app'],
    targets: { e2e: { command, options: { cwd: name }, dependsOn: [dependsOn] } },
  });

const files = (taskPort: number, setupPort: number) => ({
  'app/project.json': JSON.stringify({
    name: 'app',
    targets: {
      build: {
        command:
          'esbuild app/cli.ts app/server.ts --bundle --minify --sourcemap --platform=node --outdir=dist',
        outputs: ['{workspaceRoot}/dist'],
      },
      serve: { command: `node dist/server.js ${taskPort}`, continuous: true, dependsOn: ['build'] },
    },
  }),
  [LOGIC]: NAMES.map((name) => `export function ${name}(): string {\n  return '${name}';\n}\n`).join('\n'),
  'app/cli.ts': `import { help, version } from './logic';\nprocess.stdout.write({ help, version }[process.argv[2]]());`,
  'app/server.ts': `import { createServer } from 'node:http';\nimport { fee, stock } from './logic';
    const routes = { '/fee': fee, '/stock': stock };
    createServer((request, response) => response.end(routes[request.url]?.())).listen(+process.argv[2], '127.0.0.1');`,
  'app/schema.sql': 'create table prices ();',
  'task/project.json': project('task', 'jest --runInBand', 'app:serve'),
  'task/jest.config.js': `module.exports = { filter: 'nx-impact/jest/record', transform: {}, globalSetup: './setup.js' };`,
  'task/setup.js': `module.exports = async () => { ${waitFor(taskPort)} };`,
  'task/task-fee.spec.js': asks(taskPort, 'fee'),
  'task/task-stock.spec.js': asks(taskPort, 'stock'),
  'own/project.json': project('own', 'vitest run', 'app:build'),
  'own/vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
    export default { plugins: [nxImpact()], test: { globals: true, fileParallelism: false, globalSetup: './setup.js' } };`,
  'own/setup.js': `import { spawn } from 'node:child_process';
    export default async () => {
      const server = spawn('node', ['../dist/server.js', '${setupPort}']);
      ${waitFor(setupPort)}
      return () => void server.kill('SIGKILL');
    };`,
  'own/own-fee.spec.js': asks(setupPort, 'fee'),
  'own/own-stock.spec.js': asks(setupPort, 'stock'),
  'own/help.spec.js': prints('help'),
  'own/version.spec.js': prints('version'),
});
const ALL = ['help', 'own-fee', 'own-stock', 'task-fee', 'task-stock', 'version'];

let workspace;
beforeAll(async () => {
  workspace = createEndToEndWorkspace(files(...(await freePorts(2))));
  expect(await workspace.selects(edit('unused'))).toEqual(ALL);
  workspace.pass('run-many -t e2e');
});

test('a server counts for the files that it served, whether a task or a global setup starts it', async () => {
  expect(await workspace.selects(edit('fee'))).toEqual(['own-fee', 'task-fee']);
  expect(await workspace.selects(edit('stock'))).toEqual(['own-stock', 'task-stock']);
});

test('a built command counts for the file that started it, and the other suite still builds the app', async () => {
  expect(await workspace.selects(edit('help'))).toEqual(['help', 'witness']);
});

test('a file that cannot be placed runs every test', async () => {
  expect(await workspace.selects({ 'app/schema.sql': ['prices', 'fees'] })).toEqual(ALL);
});

test('a record holds in the task too, though the build has other bytes', () => {
  workspace.commit({ [LOGIC]: [`'fee'`, `'fee'.trim()`] });

  const { output } = workspace.pass('affected -t e2e');
  expect(output.match(/running \d of \d test files/g).sort()).toEqual([
    'running 1 of 2 test files',
    'running 1 of 4 test files',
  ]);
});
