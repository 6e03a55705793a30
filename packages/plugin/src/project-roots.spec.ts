import { createRepository } from '@nx-impact/testing/repository';
import { projectRoots } from './project-roots';

async function rootsOf(files: Record<string, string>) {
  const { root } = createRepository(files, { borrowModules: false });
  const matched = Object.keys(files).filter((file) => file.endsWith('.json'));
  return [...(await projectRoots(matched, root)).keys()].sort();
}
const named = '{ "name": "x" }';
const packages = {
  'apps/web/project.json': '{}',
  'libs/a/package.json': `\uFEFF${named}`,
  'libs/a/fixtures/package.json': named,
  'libs/nameless/package.json': '{}',
  'libs/old/package.json': named,
};

test('a package is a project only if the workspaces list it', async () => {
  const root = '{ "name": "root", "workspaces": ["./libs/*/", "!libs/old"] }';
  expect(await rootsOf({ ...packages, 'package.json': root })).toEqual(['apps/web', 'libs/a']);
});

test("pnpm's list counts, and the root is a project if it has Nx settings", async () => {
  const files = {
    'package.json': '{ "name": "root", "nx": {} }',
    'pnpm-workspace.yaml': 'packages:\r\n  - libs/old',
  };
  expect(await rootsOf({ ...packages, ...files })).toEqual(['.', 'apps/web', 'libs/old']);
});
