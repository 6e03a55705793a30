import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTree } from '@nx/devkit/testing';
import { parse } from 'yaml';
import { projectRoot } from '@nx-impact/testing/repository';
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
    { uses: 'actions/checkout@v7', with: { 'fetch-depth': 0 } },
    { uses: 'pnpm/action-setup@v6' },
    { uses: 'actions/setup-node@v7', with: { 'node-version-file': '.nvmrc', cache: 'pnpm' } },
    { run: 'pnpm install --frozen-lockfile' },
  ]);
  expect(jobs.affected.steps).toContainEqual(
    expect.objectContaining({ run: 'pnpm exec nx-impact run --target unit-test test:lib' }),
  );
});

function defaultWorkflow(options = {}) {
  const tree = treeWith({});
  ciWorkflow(tree, options);
  return parse(tree.read(PATH, 'utf8') ?? '');
}

test('with no earlier pass every test runs, and otherwise the selected ones', () => {
  const steps: { id?: string; uses?: string; if?: string; run?: string }[] =
    defaultWorkflow().jobs.affected.steps;
  const shas = steps.find(({ uses }) => uses?.startsWith('nrwl/nx-set-shas'));
  const condition = (command: string) => steps.find(({ run }) => run === command)?.if;
  expect(condition('npx nx run-many --targets test')).toContain(
    `steps.${shas?.id}.outputs.noPreviousBuild == 'true'`,
  );
  expect(condition('npx nx-impact run --target test')).toContain(
    `steps.${shas?.id}.outputs.noPreviousBuild != 'true'`,
  );
});

test('it serves a merge queue, has time limits, and uploads the shadow report from its hidden folder', () => {
  const { on, jobs } = defaultWorkflow();
  expect(on).toHaveProperty('merge_group');
  expect([jobs.affected['timeout-minutes'], jobs.nightly['timeout-minutes']]).toEqual([60, 180]);
  expect(jobs.nightly.steps.at(-1)).toMatchObject({
    if: '${{ !cancelled() }}',
    with: { path: '.nx/impact/shadow.json', 'include-hidden-files': true },
  });
});

test.each([1, 3])(
  'with %i shards, records are saved after a failure, and only pull requests read those of one',
  (shards) => {
    const steps = Object.values(defaultWorkflow({ shards }).jobs).flatMap((job) => job.steps);
    const using = (action: string) => steps.filter(({ uses }) => uses?.startsWith(`actions/cache${action}@`));
    const ofPulls = using('/restore').filter((step) => step.with.key.includes('pull'));
    expect(new Set(ofPulls.map((step) => step.if))).toEqual(new Set(["github.event_name == 'pull_request'"]));
    expect(using('/save').map((step) => step.if)).toEqual(
      Array(2).fill(expect.stringContaining('!cancelled()')),
    );
    for (const step of using('')) expect(step.with.path).toContain('!.nx/impact/records');
  },
);

test('shards have one base, and their records are merged before they are saved', () => {
  const { affected, tests, records } = defaultWorkflow({ shards: 3 }).jobs;
  expect(JSON.stringify(affected.steps)).not.toContain('nx-impact run');
  expect(tests).toMatchObject({
    strategy: { 'fail-fast': false, matrix: { shard: [1, 2, 3] } },
    env: { NX_BASE: '${{ needs.affected.outputs.base }}' },
  });
  expect(records).toMatchObject({
    needs: 'tests',
    steps: [
      { with: { path: '.nx/impact/records', 'merge-multiple': true } },
      { uses: 'actions/cache/save@v6' },
    ],
  });
});

test('each schema has the text for --help', () => {
  const read = (path: string) => JSON.parse(readFileSync(join(projectRoot, path), 'utf8'));
  const entries = Object.values<{ schema: string }>({
    ...read('generators.json').generators,
    ...read('executors.json').executors,
  });
  for (const { schema } of entries) expect({ schema, ...read(schema) }).toHaveProperty('description');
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

test("the manual's recipes upload SARIF after findings, and give GitLab a report of the target branch", () => {
  const manual = readFileSync(join(projectRoot, 'docs/ci.md'), 'utf8');
  const [scanning, gitlab] = Array.from(manual.matchAll(/```yaml\n([^]*?)```/g), ([, text = '']) =>
    parse(text),
  );
  expect(scanning.permissions['security-events']).toBe('write');
  expect(scanning.steps.at(-1).if).toContain('!cancelled()');
  expect(gitlab.everything.artifacts.reports).toEqual(gitlab.affected.artifacts.reports);
});

test('the package declares all that the built generator requires', () => {
  const read = (path: string) => readFileSync(join(projectRoot, path), 'utf8');
  const required = read('dist/ci-workflow-generator.js').match(/(?<=require\(")(?!node:)[^"]+/g) ?? [];
  expect(required).toContain('@nx/devkit');
  expect(Object.keys(JSON.parse(read('package.json')).dependencies)).toEqual(
    expect.arrayContaining(required),
  );
});
