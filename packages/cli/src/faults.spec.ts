// The whole command, with real Nx and Jest, on a bad disk and on inputs at the limits.
import { execFileSync, spawnSync, type StdioOptions } from 'node:child_process';
import { openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Selection } from '@nx-impact/core/model/selection';
import { bin, cleanEnv, createRepository, type Files } from '@nx-impact/testing/repository';

const giving = (value: number) => `export const f = () => ${value};`;
const using = (path: string) => `import { f } from './${path}'; test('f', () => f());`;

function createWorkspace(files: Files) {
  const repository = createRepository({
    'package.json': '{ "name": "app" }',
    'nx.json': '{}',
    'project.json': '{ "name": "app", "targets": { "test": { "command": "jest" } } }',
    'jest.config.js': 'module.exports = { transform: {} };',
    'calm.js': giving(1),
    'calm.spec.js': using('calm'),
    ...files,
  });
  /** `launcher` is a command that starts its arguments. */
  const select = (launcher: string[] = [], env: Record<string, string> = {}) => {
    const [program, ...args] = [...launcher, process.execPath, bin, 'select', '--json'];
    const limits = { timeout: 240_000, maxBuffer: Infinity };
    const options = { cwd: repository.root, env: cleanEnv(env), encoding: 'utf8', ...limits } as const;
    const { status, stdout, stderr } = spawnSync(program!, args, options);
    if (status !== 0) throw new Error(`select ended with ${status}: ${stderr}`);
    const selection: Selection = JSON.parse(stdout);
    return { ...selection, selected: selection.tests.map(({ file }) => file) };
  };
  return { ...repository, select };
}

describe('a cache', () => {
  const { root, git, write, select } = createWorkspace({ 'a.js': giving(1), 'a.spec.js': using('a') });
  const cache = join(root, '.nx/impact');
  const stored = () =>
    readdirSync(cache, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
  let edits = 1;
  /** Each edit gives the command something new to store. */
  const expectRightAnswer = (launcher?: string[]) => {
    write({ 'a.js': giving(++edits) });
    expect(select(launcher).selected).toEqual(['a.spec.js']);
    expect(git('status', '--porcelain')).toBe('M a.js');
  };
  beforeAll(() => expectRightAnswer());

  test('that is read-only costs only time', () => {
    const before = stored();
    // Root writes anywhere, unless it gives up that right.
    const mortal = process.getuid!() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
    execFileSync('chmod', ['-R', 'a-w', cache]);
    try {
      expectRightAnswer(mortal);
    } finally {
      execFileSync('chmod', ['-R', 'u+w', cache]);
    }
    expect(stored()).toEqual(before);
  });

  test('on a full disk costs only time', () => {
    // Only this command sees the disk. It has one page, which the first file takes.
    const mount = 'mount -t tmpfs -o size=1 full .nx/impact && exec "$@"';
    expectRightAnswer(['unshare', '--map-root-user', '--mount', 'sh', '-c', mount, 'sh']);
  });

  test.each<[string, (text: string) => string]>([
    ['cut short', (text) => text.slice(0, text.length / 2)],
    ['of another shape', () => '[null]'],
  ])('whose every file is %s costs only time', (_, damage) => {
    for (const file of stored().filter((path) => !path.endsWith('.gitignore')))
      writeFileSync(file, damage(readFileSync(file, 'latin1')), 'latin1');
    expectRightAnswer();
  });
});

test('a standard output that is full ends in a message', () => {
  const stdio: StdioOptions = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  const { status, stderr } = spawnSync(process.execPath, [bin, '--help'], { stdio, encoding: 'utf8' });
  expect(stderr).toMatch(/^nx-impact: Could not write the output \(ENOSPC.*\n$/);
  expect(status).toBe(2);
});

test('inputs at and past the limits are judged with a heap of 512 MB', () => {
  const many = (count: number, file: (n: number) => [string, string]) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));
  const generated = (n: number) => `generated/${n % 100}/${'long-'.repeat(20)}${n}.js`;
  const subjects = {
    chain: 'chain/0',
    deep: 'deep',
    generated: generated(19_999),
    huge: 'huge',
    link: 'lib/self/self/a',
    loop: 'loop/a',
  };
  const { root, commit, write, select } = createWorkspace({
    ...Object.fromEntries(Object.entries(subjects).map(([name, path]) => [`${name}.spec.js`, using(path)])),
    ...many(10_000, (n) => [
      `chain/${n}.js`,
      `import { f as g } from './${n + 1}'; export const f = () => g();`,
    ]),
    'loop/a.js': `export * from './b';`,
    'loop/b.js': `export * from './a'; export * from '../lib/a';`,
    ...Object.fromEntries(['chain/10000', 'deep', 'huge', 'lib/a'].map((path) => [`${path}.js`, giving(1)])),
  });
  symlinkSync('.', join(root, 'lib/self'));
  commit();
  write({
    ...many(20_000, (n) => [generated(n), giving(n)]),
    'chain/10000.js': giving(2),
    'deep.js': `export const f = () => ${'['.repeat(50_000)}${']'.repeat(50_000)};`,
    'huge.js': giving(1) + 'f();\n'.repeat(10e6),
    'lib/a.js': giving(2),
  });

  const { selected, changedFiles, warnings } = select([], { NODE_OPTIONS: '--max-old-space-size=512' });
  expect(changedFiles).toHaveLength(20_004);
  expect(selected).toEqual(Object.keys(subjects).map((name) => `${name}.spec.js`));
  expect(warnings).toEqual([expect.stringContaining('deep.js'), expect.stringContaining('over 5 MB')]);
});
