import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '@nx-impact/testing/repository';
import type { ProbeRequest } from './protocol';
import { taskEnv } from './task-env';

const request = { project: 'a', projectRoot: 'a', target: 'test', env: {} } as ProbeRequest;

afterEach(() => void delete process.env.NX_LOAD_DOT_ENV_FILES);

test("a project's variable wins over one that Nx loaded from the workspace's file, but not over the shell's", () => {
  const { root } = createRepository({
    '.env': 'LOADED=workspace\nTYPED=workspace\nSHARED=workspace\n',
    'a/.env': '\uFEFFLOADED=project\r\nTYPED=project\r\n',
  });
  Object.assign(process.env, { LOADED: 'workspace', SHARED: 'workspace', TYPED: 'shell' });
  expect(taskEnv(request, root)).toMatchObject({ LOADED: 'project', SHARED: 'workspace', TYPED: 'shell' });
});

test('a folder or a loop of links in the place of a file holds no variable', () => {
  const { root } = createRepository({ '.env/pyvenv.cfg': '', 'a/.env.test': 'OWN=1' });
  symlinkSync('.env', join(root, 'a/.env'));
  expect(taskEnv(request, root)).toMatchObject({ OWN: '1' });
});

test('a variable in a file may refer to others, and no file is read when Nx is told not to', () => {
  const { root } = createRepository({ '.env': 'KIND=unit', 'a/.env': 'SUITE=${KIND}-${AREA}-${NONE:-all}' });
  process.env.AREA = 'web';
  expect(taskEnv(request, root).SUITE).toBe('unit-web-all');
  process.env.NX_LOAD_DOT_ENV_FILES = 'false';
  expect(taskEnv(request, root).SUITE).toBeUndefined();
});

test.each([
  ['a line of spaces', 'FIRST=1\n  \nSECOND=2\n'],
  ['CR line ends', 'FIRST=1\rSECOND=2\r'],
  ['colons and a line of prose', 'FIRST: 1\nnot a variable\nexport SECOND=2 # a comment'],
])('a file with %s holds the variables that Nx finds in it', (_, text) => {
  const { root } = createRepository({ 'a/.env': text });
  const { FIRST, SECOND } = taskEnv(request, root);
  expect([FIRST, SECOND]).toEqual(['1', '2']);
});
