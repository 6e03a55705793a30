import type { Files } from '@nx-impact/testing/repository';
import { describeScenario } from '@nx-impact/testing/selection';
import { sketchProject } from '@nx-impact/testing/sketch';
import type { Target, Workspace } from '../model/workspace';
import { selectTests } from './select';

const json = JSON.stringify;
const IDLE = 'app/idle.spec.ts';

/** The selected tests of `app`. Its `idle` test uses nothing, so it runs only if the whole target does. */
async function select(files: Files, change: Files, overrides: Partial<Workspace> = {}): Promise<string[]> {
  const described = await describeScenario({
    files: { [IDLE]: '', ...files },
    change,
    projects: [{ root: 'app' }],
  });
  const { tests } = await selectTests({ ...described, workspace: { ...described.workspace, ...overrides } });
  return tests.map(({ file }) => file);
}

test.each([
  ['@acme/nx', [IDLE]],
  ['other', []],
])('under the plugin @acme/nx/jest, an upgrade of %s selects %j', async (upgraded, expected) => {
  const lock = (newer?: string): Files => {
    const entries = ['@acme/nx', 'other'].map((name) => [
      `node_modules/${name}`,
      { version: name === newer ? '2.0.0' : '1.0.0' },
    ]);
    return { 'package-lock.json': json({ lockfileVersion: 3, packages: Object.fromEntries(entries) }) };
  };
  expect(await select(lock(), lock(upgraded), { plugins: [{ specifier: '@acme/nx/jest' }] })).toEqual(
    expected,
  );
});

test.each<[object, string[]]>([
  [[{ filter: { projects: ['tag:slow'] }, options: { bail: true } }], [IDLE]],
  [{ options: { bail: true } }, []],
])('under the defaults %j, a new tag selects %j', async (test, expected) => {
  const files = { 'nx.json': json({ targetDefaults: { test } }), 'app/project.json': json({ tags: [] }) };
  expect(await select(files, { 'app/project.json': json({ tags: ['slow'] }) })).toEqual(expected);
});

describe('a task that runs first', () => {
  const after = (project: string, target: string, task: Partial<Target>): Partial<Workspace> => {
    const test = { waitsFor: [{ target, projects: [project] }] };
    const own = project === 'app' ? { [target]: task } : {};
    const app = { ...sketchProject('app', { test, ...own }), dependencies: ['lib'] };
    return { projects: [app, sketchProject('lib', project === 'lib' ? { [target]: task } : {})] };
  };

  test.each([
    ['app/tracked', [IDLE]],
    ['app/dist', []],
  ])('and writes %s makes source beside it select %j', async (output, expected) => {
    const workspace = after('app', 'codegen', { outputs: [output] });
    expect(await select({ 'app/tracked/api.ts': '' }, { 'app/model.ts': '' }, workspace)).toEqual(expected);
  });

  test.each([
    ['app/tracked', [IDLE]],
    ['coverage/app', []],
  ])('and is named like a check but writes %s selects %j', async (output, expected) => {
    const workspace = after('app', 'format', { outputs: [output] });
    expect(await select({ 'app/tracked/api.ts': '' }, { 'app/model.ts': '' }, workspace)).toEqual(expected);
  });

  test("and builds a package changes all of it with its executor's code", async () => {
    const files = {
      'package.json': json({ workspaces: ['lib'] }),
      'lib/package.json': json({ name: 'lib', main: 'dist/index.js' }),
      'lib/tsconfig.json': json({ compilerOptions: { rootDir: 'src', outDir: 'dist' } }),
      'lib/src/index.ts': 'export const one = () => 1;',
      'app/one.spec.ts': `import { one } from 'lib';\none();`,
      'tools/compile/run.js': '',
    };
    const workspace = after('lib', 'build', { outputs: ['lib/dist'], workspaceInputs: ['tools/compile/**'] });
    expect(await select(files, { 'tools/compile/run.js': '1' }, workspace)).toEqual(['app/one.spec.ts']);
  });
});
