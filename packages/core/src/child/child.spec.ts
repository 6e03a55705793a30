import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchFolder } from '@nx-impact/testing/repository';
import { Child } from './child';

function bundle(contents) {
  const outfile = join(scratchFolder(), 'script.js');
  buildSync({ stdin: { contents, resolveDir: __dirname }, bundle: true, platform: 'node', outfile });
  return outfile;
}

const script = bundle(`
  require('./serve').serve(async ({ wish }, note) => {
    console.log('to standard output');
    console.error('to standard error');
    process.send(null);
    process.send({ answer: 'from a config' });
    await note('working');
    if (wish === 'throw') throw new Error('no licence key');
    if (wish === 'exit') process.exit(3);
    if (wish === 'crash') process.kill(process.pid, 'SIGKILL');
    while (wish === 'hang');
    return wish;
  });`);
const options = { cwd: __dirname, env: process.env };

test('a child takes further requests after an answer or an error, whatever else is sent', async () => {
  const child = new Child(script, options);
  const notes = [];
  const ask = (wish) => child.ask({ wish }, { seconds: 60, onNote: (note) => notes.push(note) });

  expect(await ask('throw')).toEqual({ kind: 'error', message: 'no licence key' });
  expect(await ask('tea')).toEqual({ kind: 'answer', answer: 'tea' });
  expect(notes).toEqual(['working', 'working']);
  child.stop();
});

test.each([
  ['exit', { kind: 'exited', how: 'exit code 3' }],
  ['crash', { kind: 'killed', how: 'SIGKILL' }],
  ['hang', { kind: 'timeout' }],
])('the reply says how a child ended when it chose to %s', async (wish, ending) => {
  const child = new Child(script, options);

  expect(await child.ask({ wish }, { seconds: wish === 'hang' ? 1 : 60 })).toEqual(ending);
  expect(child.alive).toBe(false);
});

test.each([
  ['script', join(scratchFolder(), 'missing.js'), __dirname, 'exit code 1'],
  ['folder', script, join(scratchFolder(), 'missing'), 'ENOENT'],
])('a child whose %s is missing has not started', async (_, path, cwd, how) => {
  const child = new Child(path, { ...options, cwd });

  expect(await child.ask({}, { seconds: 60 })).toEqual({ kind: 'not-started', how });
});

test("what a child prints shows only in the debug log, and never in the parent's standard output", () => {
  const parent = bundle(`
    const { Child } = require('./child');
    const child = new Child(process.argv[2], { cwd: '.', env: process.env });
    child.ask({ wish: 'exit' }, { seconds: 60 }).then(({ kind }) => console.log(kind));`);
  const run = (NODE_DEBUG) =>
    spawnSync(process.execPath, [parent, script], { env: { ...process.env, NODE_DEBUG }, encoding: 'utf8' });

  expect(run('')).toMatchObject({ stdout: 'exited\n', stderr: '' });
  const { stdout, stderr } = run('nx-impact');
  expect(stdout).toBe('exited\n');
  expect(stderr).toMatch(/to standard output\nto standard error\n.*exit code 3/);
});
