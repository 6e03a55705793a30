import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchFolder } from '@nx-impact/testing/repository';
import { Pool } from './pool';

function bundle(contents: string) {
  const outfile = join(scratchFolder(), 'script.js');
  buildSync({ stdin: { contents, resolveDir: __dirname }, bundle: true, platform: 'node', outfile });
  return outfile;
}

const script = bundle(`
  require('./protocol').serveJobs(async (extension, text) => {
    if (text === 'crash') process.kill(process.pid, 'SIGKILL');
    while (text === 'hang');
    if (text === 'throw') throw new Error('unexpected token');
    return text.trim();
  });`);

const jobs = (...texts: string[]) => texts.map((text) => ({ extension: '.x', text }));

test('a crash, a hang and an error each cost only their own file', async () => {
  expect(await new Pool(script, 2).run(jobs('a', 'crash', 'b', 'hang', 'throw', 'c'))).toEqual([
    { json: '"a"' },
    { failure: 'the parser crashed (SIGKILL)', fatal: true },
    { json: '"b"' },
    { failure: 'the parser took over 2 s', fatal: true },
    { failure: 'unexpected token' },
    { json: '"c"' },
  ]);
});

test('much work comes back in order, whichever worker did it', async () => {
  const texts = Array.from({ length: 300 }, (_, i) => (i === 100 ? 'crash' : String(i).padEnd(10_000)));
  const answers = await new Pool(script).run(jobs(...texts));
  expect(answers.map((answer) => ('json' in answer ? JSON.parse(answer.json) : 'crash'))).toEqual(
    texts.map((text) => text.trim()),
  );
});

test('a worker that cannot start is an error, not a reason to try every file', async () => {
  await expect(new Pool(join(scratchFolder(), 'missing.js')).run(jobs('a', 'b'))).rejects.toThrow(
    /reinstall/,
  );
});

test('a process waits for its answers, but not for an idle worker', () => {
  const parent = bundle(`
    const { Pool } = require('./pool');
    const [idle, busy] = [new Pool(process.argv[2]), new Pool(process.argv[2])];
    idle.warmUp('.x');
    busy.warmUp('.x');
    busy.run([{ extension: '.x', text: 'a' }]).then(([{ json }]) => console.log(json));
    process.on('exit', () => console.log(idle.idle[0].alive));`);
  expect(spawnSync(process.execPath, [parent, script], { encoding: 'utf8' }).stdout).toBe('"a"\ntrue\n');
});
