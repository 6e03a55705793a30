import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import { FsTree } from 'nx/src/generators/tree';
import { createRepository } from '@nx-impact/testing/repository';
import { noteFootprint } from './footprint';
import remove from './remove';
import { addTaskInputs } from './task-inputs';
import { addTraceOutputs } from './task-outputs';

const INFERRED = ['default', '^production', { externalDependencies: ['jest'] }];
const COPIED = '"default", "^production", { "externalDependencies": ["jest"] }';
const repository = createRepository({}, { borrowModules: false });

interface Case {
  /** `«…»` marks what is added. */
  readonly files: Record<string, string>;
  /** As the project graph has them, by `project:target`. Those named `build` or `e2e` are not to be wired. */
  readonly targets: Record<string, TargetConfiguration>;
  readonly hasSpread?: boolean;
  readonly add?: typeof addTaskInputs;
}

/** Checks the edits, and that `remove` restores every byte. */
async function check({ files, targets, hasSpread = false, add = addTaskInputs }: Case) {
  const texts = (marks: RegExp) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(marks, '')]));
  const [before, after] = [texts(/«[^»]*»/g), texts(/[«»]/g)];
  repository.git('clean', '-dfq');
  repository.write(before);
  const tree = new FsTree(repository.root, false);
  const read = () => Object.fromEntries(Object.keys(files).map((path) => [path, tree.read(path, 'utf8')]));

  const projects: Record<string, ProjectConfiguration> = {};
  const ids = Object.entries(targets).map(([id, configuration]) => {
    const [project, target] = id.split(':') as [string, string];
    (projects[project] ??= { root: project, targets: {} }).targets![target] = {
      cache: true,
      ...configuration,
    };
    return { project, target };
  });
  const context = { tree, nxJson: JSON.parse(before['nx.json']!), projects, hasSpread };
  const manual = add(
    context,
    ids.filter(({ target }) => !['build', 'e2e'].includes(target)),
  );
  expect(read()).toEqual(after);
  noteFootprint(tree);
  await remove(tree);
  expect(read()).toEqual(before);
  return manual;
}

beforeAll(() => void jest.spyOn(console, 'log').mockImplementation());

test('the input joins the list that is in effect, in the project or under the key that Nx applies', () =>
  check({
    files: {
      'nx.json': `{ "targetDefaults": {
        "test": { "inputs": ["default"«, "impactSelection"»] },
        "unit*": { "inputs": ["default"«, "impactSelection"»] },
        "x:jest": { "inputs": ["default"«, "impactSelection"»] } } }`,
      'c/project.json': `{ "targets": { "test": { "inputs": ["own"«, "impactSelection"»] } } }`,
      'd/package.json': `{ "nx": { "targets": { "test": { "inputs": ["own"«, "impactSelection"»] } } } }`,
    },
    targets: { 'a:test': {}, 'a:unit-dom': {}, 'b:test': { executor: 'x:jest' }, 'c:test': {}, 'd:test': {} },
  }));

test('on Nx 22, inferred inputs that agree are repeated once', () =>
  check({
    files: {
      'nx.json': `{ "a": 1«, "targetDefaults": { "test": { "inputs": ["impactSelection", ${COPIED}] } }» }`,
    },
    targets: { 'a:test': { inputs: INFERRED }, 'b:test': { inputs: INFERRED } },
  }));

test('from Nx 23 they are spread, with the sources kept for a later target that infers none', () =>
  check({
    files: {
      'nx.json': `{ "targetDefaults": { "test": [
        { "cache": true«, "inputs": ["impactSelection", "...", "default", "^production"]» },
        { "filter": { "projects": ["c"] }, "inputs": ["own"«, "impactSelection"»] }] } }`,
    },
    targets: { 'a:test': { inputs: INFERRED }, 'b:test': { inputs: [...INFERRED, { env: 'CI' }] } },
    hasSpread: true,
  }));

test('targets whose inputs differ each keep their own', () =>
  check({
    files: {
      'nx.json': '{}',
      'a/project.json': `{ "name": "a"«, "targets": { "test": { "inputs": ["impactSelection", ${COPIED}] } }» }`,
      'b/package.json': `{ "name": "b"«, "nx": { "targets": { "test": { "inputs": ["impactSelection", "default", "^default"] } } }» }`,
    },
    targets: { 'a:test': { inputs: INFERRED }, 'b:test': {} },
  }));

test('defaults that builds share are left alone, and an empty target that they fill in survives removal', () =>
  check({
    files: {
      'nx.json': `{ "targetDefaults": { "*": { "command": "x", "inputs": ["default"] } } }`,
      'a/project.json': `{ "targets": { "test": {« "inputs": ["impactSelection", "default"] »} } }`,
    },
    targets: { 'a:test': { inputs: ['default'] }, 'a:build': { inputs: ['default'] } },
  }));

test('defaults that only end-to-end tests share are still the one place to edit', () =>
  check({
    files: {
      'nx.json': `{ "targetDefaults": { "x:jest": { "inputs": ["default"«, "impactSelection"»] } } }`,
    },
    targets: { 'a:test': { executor: 'x:jest' }, 'b:e2e': { executor: 'x:jest' } },
  }));

test('an uncached target needs nothing, and a project with no file of its own is left to the user', async () => {
  const targets = { 'a:test': { cache: false }, 'b:test': { inputs: INFERRED } };
  expect(await check({ files: { 'nx.json': '{}' }, targets })).toMatchObject([{ path: 'b' }]);
});

describe('traces', () => {
  const folder = '{workspaceRoot}/.nx/impact/traces/{projectName}';
  const coverage = (name: string) => ({ outputs: [`{workspaceRoot}/coverage/${name}`] });

  test('join the outputs that are in effect', () =>
    check({
      files: {
        'nx.json': `{ "targetDefaults": { "x:jest": { "outputs": ["shared"«, "${folder}/*/*.json.gz"»] } } }`,
        'b/project.json': `{ "targets": { "test": { "outputs": ["own"«, "${folder}/test"»] } } }`,
        'c/project.json': `{ "targets": { "test": { "outputs": [«"${folder}/**/*.json.gz"»] } } }`,
      },
      targets: { 'a:test': { executor: 'x:jest' }, 'b:test': {}, 'c:test': {}, 'd:test': { cache: false } },
      add: addTraceOutputs,
    }));

  test('on Nx 22, the commonest inferred outputs are repeated once, and any others in their project', () =>
    check({
      files: {
        'nx.json': `{ "a": 1«, "targetDefaults": { "test": { "outputs": ["${folder}/test", "{workspaceRoot}/coverage/{projectRoot}"] } }» }`,
        'a/project.json': `{ "name": "a"«, "targets": { "test": { "outputs": ["${folder}/test", "{projectRoot}/out"] } }» }`,
      },
      targets: {
        'a:test': { outputs: ['{projectRoot}/out'] },
        'b:test': coverage('b'),
        'c:test': coverage('c'),
      },
      add: addTraceOutputs,
    }));

  test("on Nx 22, a path that names one project stays in it, and Playwright's outputs are not copied", () =>
    check({
      files: {
        'nx.json': '{}',
        'shop/project.json': `{ "name": "shop"«, "targets": { "test": { "outputs": ["${folder}/test", "{workspaceRoot}/out/shop-unit"] } }» }`,
        'web/project.json': '{}',
      },
      targets: {
        'shop:test': { outputs: ['{workspaceRoot}/out/shop-unit'] },
        'web:browser': { outputs: ['{projectRoot}/out'], metadata: { technologies: ['playwright'] } },
      },
      add: addTraceOutputs,
    }));

  test('from Nx 23, inferred outputs are spread', () =>
    check({
      files: {
        'nx.json': `{ "a": 1«, "targetDefaults": { "test": { "outputs": ["...", "${folder}/test"] } }» }`,
      },
      targets: { 'a:test': { outputs: ['{projectRoot}/out'] }, 'b:test': coverage('b'), 'c:test': {} },
      hasSpread: true,
      add: addTraceOutputs,
    }));
});
