import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { createRepository } from '@nx-impact/testing/repository';
import { runManyNotes } from './run-many';

test('only the scripts and pipelines that start tests with run-many are named', async () => {
  const scripts = { all: 'nx run-many --targets=lint,test', build: 'nx run-many -t build && echo test' };
  const { root } = createRepository(
    {
      'package.json': `\uFEFF${JSON.stringify({ scripts })}`,
      '.github/workflows/ci.yml': '- run: |\r\n    npx nx run-many \\\r\n      -t lint test\r\n',
      '.github/workflows/nightly.yml': '# nx run-many -t test\n- run: NX_IMPACT=shadow nx run-many -t test',
      'README.md': 'nx run-many -t test',
    },
    { borrowModules: false },
  );
  const workingTree = await openSnapshot(root);
  expect(runManyNotes(workingTree, new Set(['test']))).toEqual([
    expect.stringContaining('in .github/workflows/ci.yml, the script "all" of package.json. '),
  ]);
  expect(runManyNotes(workingTree, new Set(['unit']))).toEqual([]);
});
