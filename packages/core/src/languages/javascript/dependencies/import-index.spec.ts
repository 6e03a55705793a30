import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { selectTests } from '../../../select/select';
import { compareRevisions } from '../../../snapshot/compare';
import { describeScenario } from '@nx-impact/testing/selection';

/** Enough files for the index to be worth writing. */
const fillers = Object.fromEntries(
  Array.from({ length: 45 }, (_, index) => [`filler${index}.spec.ts`, `test('', () => ${index});`]),
);

async function indexed() {
  const { comparison, workspace, targets } = await describeScenario({
    files: {
      ...fillers,
      '.gitignore': 'node_modules',
      'lib/index.ts': 'export const size = () => 1;',
      'lib/package.json': '{}',
      'middle.ts': 'export const twice = () => 2;',
      'direct.spec.ts': `import { size } from './lib';\ntest('', size);`,
      'middle.spec.ts': `import { twice } from './middle';\ntest('', twice);`,
      'linked.spec.ts': `import { size } from 'kit';\ntest('', size);`,
    },
    change: { 'lib/index.ts': ['1', '3'] },
  });
  const { root } = comparison.head;
  const select = async (meanwhile?: () => void) => {
    const now = await compareRevisions(root, { base: 'main', head: '' }, 'main');
    meanwhile?.();
    return selectTests({ comparison: now, workspace, targets });
  };
  const first = await select();
  const folder = join(root, '.nx/impact/imports');
  expect(readdirSync(folder)).toHaveLength(1);
  return { root, folder, first, select, files: async () => (await select()).tests.map(({ file }) => file) };
}

test('a selection is the same with the index, without it and with a damaged one', async () => {
  const { folder, first, select } = await indexed();
  expect(first.tests.map(({ file }) => file)).toEqual(['direct.spec.ts']);
  expect(await select()).toEqual(first);
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"journal":');
  expect(await select()).toEqual(first);
  rmSync(folder, { recursive: true });
  expect(await select()).toEqual(first);
});

test('an import that was added since the index was written is followed', async () => {
  const { root, files } = await indexed();
  writeFileSync(join(root, 'middle.ts'), `export { size as twice } from './lib';`);
  execFileSync('git', ['commit', '--quiet', '--message=Pass size on', 'middle.ts'], { cwd: root });
  execFileSync('git', ['update-ref', 'refs/heads/main', 'HEAD'], { cwd: root });
  expect(await files()).toEqual(['direct.spec.ts', 'middle.spec.ts']);
});

test('a package that has since been linked to the workspace is followed', async () => {
  const { root, files } = await indexed();
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(join(root, 'lib'), join(root, 'node_modules/kit'), 'junction');
  expect(await files()).toEqual(['direct.spec.ts', 'linked.spec.ts']);
});

test('no index is stored if a file changed between the snapshot and its reading', async () => {
  const { root, folder, select } = await indexed();
  rmSync(folder, { recursive: true });
  await select(() => writeFileSync(join(root, 'lib/package.json'), '{ "main": "other.ts" }'));
  expect(existsSync(folder)).toBe(false);
});
