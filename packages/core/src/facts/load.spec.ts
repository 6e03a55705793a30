import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { createRepository, projectRoot, scratchFolder, type Files } from '@nx-impact/testing/repository';
import { openSnapshot } from '../snapshot/open';
import { loadFacts } from './load';

const repository = (files: Files) => createRepository(files, { borrowModules: false });
const source = (name: string) => `export const ${name} = () => 1;\n`;
const folderOf = (root: string) => join(root, '.nx/impact/facts');
const packsOf = (root: string) => readdirSync(folderOf(root)).map((name) => join(folderOf(root), name));
const linesOf = (pack: string) => readFileSync(pack, 'utf8').trim().split('\n').length - 1;

// It has to lie in this package, to find the worker.
const script = join(projectRoot, 'tmp/load-facts.js');
const contents = `require('../snapshot/open').openSnapshot('.').then(async (snapshot) => {
  const paths = [...snapshot.files.keys()].filter((path) => path.endsWith('.ts'));
  console.log(JSON.stringify(paths.map(await require('./load').loadFacts(snapshot, paths))));
});`;
buildSync({
  stdin: { contents, resolveDir: __dirname },
  bundle: true,
  platform: 'node',
  packages: 'external',
  outfile: script,
});

/** The facts of every file, as a new process sees them. */
async function command(cwd: string) {
  return (await promisify(execFile)(process.execPath, [script], { cwd })).stdout;
}

test('revisions share the facts of equal content, and an edit stores one more file', async () => {
  const { root, write } = repository({
    'a.ts': source('alpha'),
    'b.ts': source('beta'),
    'c.ts': source('beta'),
  });
  const paths = ['a.ts', 'b.ts', 'c.ts', 'absent.ts'];
  const base = await loadFacts(await openSnapshot(root, 'main'), paths);
  write({ 'a.ts': source('gamma') });
  const head = await loadFacts(await openSnapshot(root), paths);
  expect(JSON.stringify(base('a.ts'))).toContain('alpha');
  expect(JSON.stringify(head('a.ts'))).toContain('gamma');
  expect(head('c.ts')).toBe(base('b.ts'));
  expect([head('absent.ts'), head('.gitignore')]).toEqual([undefined, undefined]);
  expect(packsOf(root).map(linesOf)).toEqual([2, 1]);
});

test('a file that crashes the parser, is too large or is a link is unparsed, and no other', async () => {
  const { root, write } = repository({ 'a.ts': source('alpha'), 'z.ts': source('omega') });
  write({
    'deep.ts': `export default ${'['.repeat(50_000)}${']'.repeat(50_000)}`,
    'huge.ts': 'a;'.repeat(25e6),
  });
  write({ 'bundle.js': 'a;'.repeat(300_000) });
  symlinkSync('loop.ts', join(root, 'loop.ts'));
  const facts = await loadFacts(await openSnapshot(root), [
    'a.ts',
    'bundle.js',
    'deep.ts',
    'huge.ts',
    'loop.ts',
    'z.ts',
  ]);
  expect(facts('deep.ts')).toEqual({ unparsed: expect.any(String), accidental: true });
  expect(facts('huge.ts')).toEqual({ unparsed: 'it is over 5 MB' });
  expect(facts('bundle.js')).toEqual({ unparsed: 'it is minified, and over 500 KB' });
  expect(facts('loop.ts')).toEqual({ unparsed: 'it is a symlink' });
  expect(JSON.stringify([facts('a.ts'), facts('z.ts')])).toMatch(/alpha.*omega/);
  // The next command does not go through the crash again.
  expect(packsOf(root).map(linesOf)).toEqual([5]);
});

test('a file saved after the snapshot was taken does not poison the cache', async () => {
  const { root, write } = repository({ 'a.ts': source('alpha') });
  const snapshot = await openSnapshot(root);
  write({ 'a.ts': source('gamma') });
  await loadFacts(snapshot, ['a.ts']);
  write({ 'a.ts': source('alpha') });
  expect(JSON.stringify((await loadFacts(snapshot, ['a.ts']))('a.ts'))).toContain('alpha');
});

describe('a new process', () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`f${i}.ts`, source(`name${i}`)]));
  const origin = repository(files).root;
  let cold: string;
  beforeAll(async () => (cold = await command(origin)));

  function copy() {
    const root = scratchFolder();
    cpSync(origin, root, { recursive: true });
    return root;
  }

  test('parses nothing in a cache that was restored to another path', async () => {
    const root = copy();
    const packs = packsOf(root);
    expect(cold).toContain('name39');
    expect(await command(root)).toBe(cold);
    expect(packsOf(root)).toEqual(packs);
  });

  test('replaces a truncated cache', async () => {
    const root = copy();
    truncateSync(packsOf(root)[0]!, 500);
    expect(await command(root)).toBe(cold);
    expect(packsOf(root).map(linesOf)).toEqual([40]);
  });

  test('does without a cache that cannot be written', async () => {
    const { root } = repository(files);
    writeFileSync(join(root, '.nx'), 'not a folder');
    expect(await command(root)).toBe(cold);
  });

  test('recovers from a command that was killed in the middle of a write', async () => {
    const { root, git } = repository(files);
    const killer = join(scratchFolder(), 'killer.js');
    writeFileSync(
      killer,
      `const fs = require('fs'), { writeSync } = fs;
      fs.writeSync = (file, data, ...rest) => {
        if (!String(data).includes('name39')) return writeSync(file, data, ...rest);
        writeSync(file, String(data).slice(0, 500));
        process.kill(process.pid, 'SIGKILL');
      };`,
    );
    const killed = spawnSync(process.execPath, ['--require', killer, script], { cwd: root, stdio: 'ignore' });
    expect(killed.signal).toBe('SIGKILL');
    expect(packsOf(root).map((file) => readFileSync(file).length)).toEqual([500]);
    expect(await command(root)).toBe(cold);
    expect(git('status', '--porcelain')).toBe('');
  });

  test('does without a disk that fills up in the middle of a write', async () => {
    const { root } = repository(files);
    // The system then refuses to let any file grow past one block.
    const limited = ['-c', 'ulimit -f 1 && exec "$@"', 'sh', process.execPath, script];
    expect(spawnSync('sh', limited, { cwd: root, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: cold,
    });
    expect(await command(root)).toBe(cold);
  });

  test('is not disturbed by seven others', async () => {
    const { root } = repository(files);
    const outputs = await Promise.all(Array.from({ length: 8 }, () => command(root)));
    expect(new Set([...outputs, await command(root)])).toEqual(new Set([cold]));
  });
});
