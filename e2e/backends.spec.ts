import { spawnSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync, unlinkSync } from 'node:fs';
import { createInstalledRepository } from '@nx-impact/testing/installed';
import { cleanEnv, projectRoot } from '@nx-impact/testing/repository';

const project = (name: string, command: string) =>
  JSON.stringify({
    name,
    targets: {
      test: { command, options: { cwd: name }, cache: true, inputs: ['default', 'impactSelection'] },
    },
  });

const pythonTest = (name: string, result: number) => `

from ops import ${name}

def test_it():
    with open("../ran.log", "a") as log:
        log.write("py-${name}\\n")
    assert ${name}(2, 3) == ${result}
`;

const goTest = (name: string, result: number) => `package calc
import "testing"
func Test${name}(t *testing.T) { if ${name}(2, 3) != ${result} { t.Fail() } }
`;

function createWorkspace() {
  const repository = createInstalledRepository({
    '.gitignore': 'node_modules\n.nx\n*.log\n__pycache__\n.pytest_cache\n',
    'package.json': '{ "name": "workspace" }',
    'nx.json': JSON.stringify({
      plugins: ['nx-impact'],
      namedInputs: {
        default: ['{projectRoot}/**/*'],
        impactSelection: [{ env: 'NX_IMPACT_SELECTION' }, { env: 'NX_IMPACT' }],
      },
    }),
    'py/project.json': project('py', 'pytest'),
    'py/ops.py': 'def add(a, b):\n    return a + b\ndef mul(a, b):\n    return a * b\n',
    'py/test_add.py': pythonTest('add', 5),
    'py/test_mul.py': pythonTest('mul', 6),
    'go/project.json': project('go', 'go test -v ./...'),
    'go/go.mod': 'module example.com/calc\ngo 1.21\n',
    'go/calc.go':
      'package calc\nfunc Add(a, b int) int { return a + b }\nfunc Mul(a, b int) int { return a * b }\n',
    'go/add_test.go': goTest('Add', 5),
    'go/mul_test.go': goTest('Mul', 6),
  });
  const { root, takeRuns } = repository;
  const cache = { NX_CACHE_DIRECTORY: `${root}/.nx/cache`, NX_WORKSPACE_DATA_DIRECTORY: `${root}/.nx/data` };
  const start = (script: string, args: string[], env: Record<string, string> = {}) => {
    const options = { cwd: root, encoding: 'utf8', env: cleanEnv({ ...cache, ...env }) } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], options);
    const go = Array.from(stdout.matchAll(/=== RUN +Test(\w+)/g), ([, name]) => `go-${name}`);
    return { status, ran: [...go, ...takeRuns()], output: stdout + stderr };
  };
  return {
    ...repository,
    nx: (args: string[], env?: Record<string, string>) =>
      start('node_modules/.bin/nx', args[0] === 'generate' ? args : [...args, '--output-style=static'], env),
    run: () =>
      start('node_modules/nx-impact/dist/cli.js', ['run', '--base=main', '--', '--output-style=static']),
  };
}

test('nx affected narrows pytest, and a full run does not replay the narrowed one', () => {
  const { nx, write } = createWorkspace();
  const affected = ['affected', '--target=test', '--base=main'];
  write({ 'py/ops.py': ['a + b', 'b + a'] });
  expect(nx(affected)).toMatchObject({
    status: 0,
    ran: ['py-add'],
    output: expect.stringContaining('running 1 of 2 test files'),
  });
  expect(nx(['test', 'py'])).toMatchObject({ status: 0, ran: ['py-add', 'py-mul'] });
  expect(nx(affected, { NX_IMPACT: 'shadow' })).toMatchObject({
    ran: ['py-add', 'py-mul'],
    output: expect.stringContaining('would have skipped 1 of 2 test files'),
  });

  write({ 'py/ops.py': ['b + a', 'a + b  # No test can tell.'] });
  expect(nx(affected)).toMatchObject({
    status: 0,
    ran: [],
    output: expect.stringContaining('running 0 of 2'),
  });
});

test("under the daemon, nx affected never replaces the shell's PYTHONPATH, and narrows pytest once init has run", () => {
  const { nx, write, commit, root } = createWorkspace();
  const affected = ['affected', '--target=test', '--base=main'];
  const daemon = { NX_DAEMON: 'true', PYTHONPATH: '' };
  const extra = { ...daemon, PYTHONPATH: `${root}/extra` };
  try {
    write({ 'py/ops.py': ['a + b', 'b - a'] });
    expect(nx(affected, daemon)).toMatchObject({ status: 1, ran: ['py-add', 'py-mul'] });

    // A package manager would have linked the command.
    unlinkSync(`${root}/node_modules/.bin`);
    mkdirSync(`${root}/node_modules/.bin`);
    symlinkSync(realpathSync(`${projectRoot}/node_modules/.bin/nx`), `${root}/node_modules/.bin/nx`);
    symlinkSync('../nx-impact/dist/cli.js', `${root}/node_modules/.bin/nx-impact`);
    expect(nx(['generate', 'nx-impact:init'], daemon).output).toContain('UPDATE py/project.json');
    commit({ 'extra/zero.py': 'ZERO = 0\n' });
    write({ 'py/ops.py': ['return b - a', 'from zero import ZERO\n    return a + b + ZERO'] });
    expect(nx(affected, extra)).toMatchObject({ status: 0, ran: ['py-add'] });
    write({ 'py/ops.py': ['+ ZERO', '- ZERO'] });
    const lacking = { status: 1, ran: ['py-add'], output: expect.stringContaining("No module named 'zero'") };
    expect(nx(affected, daemon)).toMatchObject(lacking);
    expect(nx(['daemon'], daemon).output).toContain('currently running');
  } finally {
    nx(['daemon', '--stop'], daemon);
  }
});

test('nx-impact run narrows pytest and go test, and still fails on what Go cannot compile', () => {
  const { nx, run, write } = createWorkspace();
  write({ 'py/ops.py': ['a + b', 'a - b'], 'go/calc.go': ['a + b', 'b + a'] });
  expect(run()).toMatchObject({ status: 1, ran: ['go-Add', 'py-add'] });
  expect(nx(['test', 'go'])).toMatchObject({ status: 0, ran: ['go-Add', 'go-Mul'] });

  write({
    'py/ops.py': ['a - b', 'a + b'],
    'go/unused/unused.go': 'package unused\nfunc F() int { return "" }\n',
  });
  expect(run()).toMatchObject({ status: 1, output: expect.stringContaining('unused.go') });
});
