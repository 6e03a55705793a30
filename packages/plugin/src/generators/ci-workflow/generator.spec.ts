import { createTree } from '@nx/devkit/testing';
import { parse } from 'yaml';
import ciWorkflow from './generator';

const PATH = '.github/workflows/nx-impact.yml';

function treeWith(files: Record<string, string>) {
  const tree = createTree();
  for (const [path, text] of Object.entries({ 'nx.json': '{}', ...files })) tree.write(path, text);
  return tree;
}

test("the workflow uses the workspace's branch, package manager, Node version and targets", () => {
  const tree = treeWith({
    'nx.json': '// Ours\r\n{ "defaultBase": "origin/trunk" }',
    'package.json': '{ "packageManager": "pnpm@10.0.0" }',
    'pnpm-lock.yaml': '',
    '.nvmrc': '22',
  });
  ciWorkflow(tree, { targets: ['unit-test', 'test:lib'] });
  const { on, jobs } = parse(tree.read(PATH, 'utf8')!);
  expect(on.push.branches).toEqual(['trunk']);
  expect(jobs.affected.steps.slice(0, 4)).toEqual([
    { uses: 'actions/checkout@v4', with: { 'fetch-depth': 0 } },
    { uses: 'actions/setup-node@v4', with: { 'node-version-file': '.nvmrc' } },
    { uses: 'pnpm/action-setup@v4' },
    { run: 'pnpm install --frozen-lockfile' },
  ]);
  expect(jobs.affected.steps).toContainEqual(
    expect.objectContaining({ run: 'pnpm exec nx-impact run --target unit-test test:lib' }),
  );
});

test('it can be generated twice, but an edited workflow is never overwritten', () => {
  const tree = treeWith({});
  ciWorkflow(tree, {});
  ciWorkflow(tree, {});
  tree.write(PATH, 'name: ours');
  expect(() => ciWorkflow(tree, {})).toThrow('exists and differs');
  expect(tree.read(PATH, 'utf8')).toBe('name: ours');
});

test.each(['${{ github.token }}', 'a; b', '--all'])('the target %s is refused', (target) =>
  expect(() => ciWorkflow(treeWith({}), { targets: [target] })).toThrow('Cannot write'),
);
