import { createRepository } from '@nx-impact/testing/repository';
import { openSnapshot } from '../snapshot/open';
import { observeDisturbance } from './disturbance';

type Repository = ReturnType<typeof createRepository>;

async function disturbanceBy(during: (repository: Repository) => unknown, before?: typeof during) {
  const files = { 'a/one.js': '1', 'b/two.js': '2', 'c/vite.config.ts': '' };
  const repository = createRepository(files, { borrowModules: false });
  repository.git('checkout', '-b', 'other');
  repository.commit({ 'c/project.json': '{}' });
  repository.git('checkout', 'main');
  const snapshot = await openSnapshot(repository.root);
  before?.(repository);
  const { disturbance } = await observeDisturbance(snapshot, async () => {
    // No process starts within one step of the file system's clock.
    await new Promise((resolve) => setTimeout(resolve, 30));
    during(repository);
  });
  return disturbance;
}

test('a tree that holds still is not disturbed, whatever Nx and Vite write for themselves', async () => {
  const disturbance = await disturbanceBy(({ write }) => {
    write({ '.nx/workspace-data/graph.json': '', 'c/vite.config.ts.timestamp-1.mjs': '' });
    write({ 'c/vite.config.ts.timestamp-1.mjs': null });
  });
  expect(disturbance.touchesAnything()).toBe(false);
  expect(disturbance.touches(['.env', 'a/missing/file', 'c'])).toBe(false);
});

test('an edit that is undone disturbs that file alone', async () => {
  const disturbance = await disturbanceBy(({ write }) =>
    ['2', '1'].forEach((text) => write({ 'a/one.js': text })),
  );
  expect(disturbance.touchesAnything()).toBe(true);
  expect([disturbance.touches(['a/one.js']), disturbance.touches(['b/two.js'])]).toEqual([true, false]);
});

test.each(['a', 'c'])('a file that comes and goes disturbs its folder %s', async (folder) => {
  const disturbance = await disturbanceBy(({ write }) =>
    ['', null].forEach((text) => write({ [`${folder}/.env`]: text })),
  );
  expect(disturbance.touchesAnything()).toBe(true);
  expect([disturbance.touches([`${folder}/.env`]), disturbance.touches(['b/.env'])]).toEqual([true, false]);
});

test('a checkout that is undone disturbs everything', async () => {
  const disturbance = await disturbanceBy(({ git }) =>
    ['other', 'main'].forEach((name) => git('checkout', name)),
  );
  expect(disturbance.touches(['c/project.json'])).toBe(true);
});

test('a change between the snapshot and the reading counts too', async () => {
  const disturbance = await disturbanceBy(
    () => {},
    ({ write }) => write({ 'a/one.js': '3', 'c/new.js': '' }),
  );
  const touched = ['a/one.js', 'b/two.js', 'c/new.js'].filter((path) => disturbance.touches([path]));
  expect(touched).toEqual(['a/one.js', 'c/new.js']);
});
