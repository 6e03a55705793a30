import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { FsTree } from 'nx/src/generators/tree';
import { createRepository } from '@nx-impact/testing/repository';
import { renewCopies } from '../generators/task-inputs';
import { traceOutput } from '../trace-outputs';
import type { Inputs } from '../wiring';
import { staleCopies } from './stale';

const JEST = ['default', { externalDependencies: ['jest'] }];
const PRESET = '{workspaceRoot}/preset.js';
const { root } = createRepository(
  { 'a/project.json': '{}', 'b/project.json': '{}' },
  { borrowModules: false },
);

/** The lists after `init`, when the defaults hold `listed` and plugins infer the given inputs for `a` and `b`. */
async function renewed(listed: Inputs, inferred: Record<string, Inputs>) {
  const nxJson: NxJsonConfiguration = { targetDefaults: { test: { inputs: listed } } };
  const projects = Object.fromEntries(
    ['a', 'b'].map((name) => [name, { root: name, targets: { test: { inputs: listed } } }]),
  );
  const nodes = Object.fromEntries(Object.entries(projects).map(([name, data]) => [name, { data }]));
  const stale = await staleCopies(
    ['a', 'b'].map((project) => ({ project, target: 'test' })),
    { graph: { nodes } as unknown as ProjectGraph, nxJson },
    async () =>
      Object.fromEntries(Object.entries(inferred).map(([name, test]) => [name, { test: { inputs: test } }])),
  );
  const tree = new FsTree(root, false);
  tree.write('nx.json', JSON.stringify(nxJson));
  renewCopies({ tree, nxJson, projects, hasSpread: false }, stale);
  const read = (file: string) => JSON.parse(tree.read(file, 'utf8') ?? '');
  return [read('nx.json').targetDefaults, read('a/project.json').targets, read('b/project.json').targets].map(
    (targets) => targets?.test.inputs,
  );
}

const copy = ['impactSelection', ...JEST];

test('an input that all projects have gained joins the shared copy', async () => {
  const now = [...JEST, PRESET];
  expect(await renewed(copy, { a: now, b: now })).toEqual([[...copy, PRESET], undefined, undefined]);
});

test('a project whose inputs now differ gets a copy of its own', async () => {
  expect(await renewed(copy, { a: JEST, b: [...JEST, PRESET] })).toEqual([
    copy,
    undefined,
    [...copy, PRESET],
  ]);
});

test("a target with no inferred inputs is freed of another runner's list of packages", async () => {
  expect(await renewed(copy, { a: JEST })).toEqual([
    copy,
    undefined,
    ['impactSelection', 'default', '^default'],
  ]);
});

test("a list that is the user's own is no copy", async () => {
  const own = ['default', 'impactSelection'];
  expect(await renewed(own, { a: [PRESET] })).toEqual([own, undefined, undefined]);
});

test('copied outputs are stale once a plugin infers one that they lack, however it spells the others', async () => {
  const outputs = [traceOutput('test'), '{workspaceRoot}/coverage/{projectRoot}'];
  const nodes = Object.fromEntries(
    ['a', 'b'].map((name) => [name, { data: { root: name, targets: { test: { outputs } } } }]),
  );
  const stale = await staleCopies(
    ['a', 'b'].map((project) => ({ project, target: 'test' })),
    { graph: { nodes } as unknown as ProjectGraph, nxJson: { targetDefaults: { test: { outputs } } } },
    async () => ({
      a: { test: { outputs: ['{workspaceRoot}/coverage/a'] } },
      b: { test: { outputs: ['{projectRoot}/coverage'] } },
    }),
  );
  expect(stale).toMatchObject([{ project: 'b', field: 'outputs', missing: ['{projectRoot}/coverage'] }]);
});
