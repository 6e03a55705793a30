import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { projectRoot, scratchFolder } from '@nx-impact/testing/repository';
import { unwireConfigs, wireConfigs } from '../wiring/edit-configs';

const BIN = 'node_modules/.bin/nx-impact';
const PREFIX = 'nx-impact exec -- ';

function snapshotOf(contents: Record<string, string>) {
  const root = scratchFolder();
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const files = new Map(Object.keys(contents).map((path) => [path, { blob: '', mode: 'file' }]));
  return { root, files, read: (path) => contents[path] };
}

function wire(target, files) {
  const targets = { test: { configurations: {}, workspaceInputs: [], ...target } };
  const project = { name: 'py', root: 'py', tags: [], dependencies: [], implicitDependencies: [], targets };
  return wireConfigs([project], snapshotOf(files));
}

/** `§` marks where the launcher goes. A second run adds nothing, and unwiring restores every byte. */
function check(target, path: string, marked: string) {
  const [before, after] = [marked.replaceAll('§', ''), marked.replaceAll('§', PREFIX)];
  const targets = [{ project: 'py', target: 'test' }];
  expect(wire(target, { [BIN]: '', [path]: before })).toEqual({
    targets,
    edits: { [path]: after },
    manual: [],
  });
  expect(wire(target, { [BIN]: '', [path]: after })).toEqual({ targets, edits: {}, manual: [] });
  expect(unwireConfigs(snapshotOf({ [path]: after })).edits).toEqual({ [path]: before });
}

const commandTarget = (command: string) => ({ executor: 'nx:run-commands', options: { command } });

describe('init', () => {
  test.each([
    '§pytest',
    '§.venv/bin/python -m pytest -k "not pytest"',
    '§uv run --frozen pytest tests',
    'cd pytest && PYTHONPATH=src §pytest',
    'dotenv -e .env.test -- §poetry run pytest',
  ])('puts the launcher into %s', (line) => {
    const text = `\uFEFF{\r\n  // é\r\n  "targets": { "test": { "command": ${JSON.stringify(line)} }, "other": { "command": "pytest" } }\r\n}`;
    check(commandTarget(line.replace('§', '')), 'py/project.json', text);
  });

  test('finds the command in configurations, in targetDefaults and in scripts', () => {
    const configured = {
      options: { commands: ['§pytest'] },
      configurations: { ci: { command: '§pytest -q' } },
    };
    const python = { executor: '@nxlv/python:run-commands', options: { commands: ['pytest'] } };
    check(python, 'py/project.json', JSON.stringify({ targets: { test: configured } }));
    check(python, 'nx.json', JSON.stringify({ targetDefaults: { [python.executor]: configured } }));
    const script = { executor: 'nx:run-script', options: { script: 'test' } };
    check(script, 'py/package.json', '{ "scripts": { "test": "§pytest", "other": "pytest" } }');
  });

  test('leaves a command alone that would then not start, or would get other arguments', () => {
    const files = (command) => ({ 'py/project.json': JSON.stringify({ targets: { test: { command } } }) });
    expect(wire(commandTarget('pytest'), files('pytest')).edits).toEqual({});
    const line = 'dotenv -e .env pytest';
    expect(wire(commandTarget(line), { [BIN]: '', ...files(line) }).edits).toEqual({});
  });
});

describe('nx-impact exec', () => {
  const start = [join(projectRoot, 'dist/cli.js'), 'exec', '--'];

  test('extends PYTHONPATH, and passes on the arguments and the exit code', () => {
    const script = 'console.log(process.env.PYTHONPATH, process.argv[1]); process.exit(5)';
    const env = { ...process.env, PYTHONPATH: `${delimiter}own` };
    const args = [...start, process.execPath, '-e', script, '--', '--help $HOME'];
    expect(spawnSync(process.execPath, args, { env, encoding: 'utf8' })).toMatchObject({
      status: 5,
      stdout: `${['', 'own', join(projectRoot, 'dist/python')].join(delimiter)} --help $HOME\n`,
    });
  });

  test('names a program that is missing', () =>
    expect(spawnSync(process.execPath, [...start, 'no-such-pytest'], { encoding: 'utf8' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Could not start no-such-pytest'),
    }));

  test('ends its program when it is told to end', async () => {
    const launcher = spawn(process.execPath, [...start, 'sh', '-c', 'echo started; exec sleep 100']);
    await once(launcher.stdout, 'data');
    launcher.kill('SIGTERM');
    expect(await once(launcher, 'close')).toEqual([143, null]);
  });
});
