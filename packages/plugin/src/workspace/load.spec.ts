import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { cleanEnv, createRepository, scratchFolder } from '@nx-impact/testing/repository';
import { loadWorkspace } from './load';
import { findWorkspaceRoot } from './root';

const json = JSON.stringify;
const load = async (root: string) => loadWorkspace(await openSnapshot(root));

beforeAll(() => {
  process.env = cleanEnv();
});

describe('a workspace with a local plugin', () => {
  const log = join(scratchFolder(), 'log');
  const timesAsked = () => readFileSync(log, 'utf8').length;
  writeFileSync(log, '');
  const { root, write, git } = createRepository({
    'package.json': json({ name: 'ws', workspaces: ['libs/*'] }),
    'nx.json': `// Comments are fine.\r\n${json({
      defaultBase: 'trunk',
      plugins: ['./tools/plugin.js', { plugin: '@nx/jest/plugin', options: { ciTargetName: 'test-ci' } }],
      namedInputs: {
        default: ['{projectRoot}/**/*', 'shared'],
        shared: ['{workspaceRoot}/ci.env', '!{workspaceRoot}/x'],
      },
      targetDefaults: { check: { inputs: ['^special', { fileset: '{workspaceRoot}/env/{projectName}' }] } },
    })}`,
    'tsconfig.base.json': '{ /* none */ "compilerOptions": {}, }\r\n',
    '.env/pyvenv.cfg': '',
    'tools/plugin.js': `
      console.log('noise');
      exports.createNodesV2 = ['nx.json', () => (require('fs').appendFileSync(${json(log)}, 'x'), [])];`,
    'libs/math/project.json': json({
      name: 'math',
      tags: ['lib'],
      namedInputs: { special: ['{workspaceRoot}/pi'] },
    }),
    'libs/math/jest.config.js': 'module.exports = {};',
    'libs/math/add.spec.js': '',
    'libs/math/add.js': '',
    'libs/app/package.json': json({
      name: 'app',
      scripts: { check: 'vitest run' },
      nx: { implicitDependencies: ['ma*'] },
    }),
  });
  afterEach(() => void (git('checkout', '.'), git('clean', '-fd')));

  test("Nx's projects and targets arrive as plain data", async () => {
    const { defaultBase, projects } = await load(root);
    expect(defaultBase).toBe('trunk');
    expect(projects).toMatchObject([
      {
        name: 'app',
        dependencies: ['math'],
        implicitDependencies: ['math'],
        targets: { check: { script: 'vitest run', workspaceInputs: ['env/app', 'pi'] } },
      },
      {
        root: 'libs/math',
        targets: {
          test: { options: { command: 'jest' }, workspaceInputs: ['!x', 'ci.env'] },
          'test-ci': { nonAtomizedTarget: 'test' },
          'test-ci--add.spec.js': { nonAtomizedTarget: 'test' },
        },
      },
    ]);
  });

  test('after an edit of the source, or a move, Nx is not asked again', async () => {
    const [before, asked] = [await load(root), timesAsked()];
    write({ 'libs/math/add.js': '1', 'libs/app/src/app.config.ts': '' });
    const moved = join(scratchFolder(), 'a copy');
    cpSync(root, moved, { recursive: true, verbatimSymlinks: true });
    const editedSinceComputed = ['libs/app/src/app.config.ts', 'libs/math/add.js'];
    expect(await load(root)).toEqual({ ...before, editedSinceComputed });
    expect(await load(moved)).toEqual({ ...before, editedSinceComputed, root: moved });
    expect(timesAsked()).toBe(asked);
  });

  test('Nx is asked about a changed project, and not again when the change is undone', async () => {
    await load(root);
    write({ 'libs/math/project.json': ['"lib"', '"core"'] });
    expect((await load(root)).projects[1].tags).toEqual(['core']);
    const asked = timesAsked();
    git('checkout', '.');
    expect((await load(root)).projects[1].tags).toEqual(['lib']);
    expect(timesAsked()).toBe(asked);
  });

  test('Nx is asked about a new atomized test, and about a changed plugin', async () => {
    write({ 'libs/math/new.spec.js': '' });
    expect((await load(root)).projects[1].targets['test-ci--new.spec.js']).toBeDefined();
    write({
      'tools/plugin.js': `exports.createNodesV2 = ['nx.json', () => { throw new Error('no luck'); }];`,
    });
    await expect(load(root)).rejects.toThrow(
      /^Nx cannot compute the project graph \(.*no luck.*\): run "nx show/,
    );
  });

  test('what Nx says after a stash is not stored for the tree before it', async () => {
    write({ 'libs/math/project.json': ['"lib"', '"stashed"'] });
    const snapshot = await openSnapshot(root);
    git('stash');
    expect((await loadWorkspace(snapshot)).projects[1].tags).toEqual(['lib']);
    git('stash', 'pop');
    expect((await load(root)).projects[1].tags).toEqual(['stashed']);
  });

  test('a name that no process can be given is refused', async () => {
    write({ 'libs/app/package.json': json({ name: 'a\0b' }) });
    await expect(load(root)).rejects.toThrow('The name "a\\u0000b" in libs/app holds a NUL');
  });

  test('the root is found from a folder inside', () => {
    expect(findWorkspaceRoot(join(root, 'libs/math'))).toBe(root);
    expect(() => findWorkspaceRoot(scratchFolder())).toThrow('There is no nx.json');
  });
});

test('a workspace without Nx is told to install it', async () => {
  const { root } = createRepository({ 'nx.json': '{}' }, { borrowModules: false });
  await expect(load(root)).rejects.toThrow('Nx is not installed');
});
