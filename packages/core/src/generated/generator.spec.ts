import { createRepository } from '@nx-impact/testing/repository';
import { openSnapshot } from '../snapshot/open';
import { strayPackages } from './generator';

test('a package that no lockfile names may be generated, unless it is this one', async () => {
  const manifests = ['locked', 'made', 'nx-impact'].map((name) => [
    `node_modules/${name}/package.json`,
    '{}',
  ]);
  const { root } = createRepository(
    { 'yarn.lock': 'locked@1:\n', ...Object.fromEntries(manifests) },
    { borrowModules: false },
  );
  expect(strayPackages(await openSnapshot(root), [])).toEqual(['made']);
});
