import { judgeTests } from '@nx-impact/core/select/select';
import { describeScenario, type Scenario } from '@nx-impact/testing/selection';
import type { Analysis } from '../analysis/analyse';
import { causesOf } from './causes';
import { linkFinder } from './links';
import { withStartedWitnesses } from './reselect';

async function analyse(scenario: Scenario): Promise<Analysis> {
  const request = await describeScenario(scenario);
  return { ...request, ...(await judgeTests(request)) };
}

const calls = (name: string, from: string) =>
  `import { ${name} } from '${from}';\ntest('${name}', () => ${name}());\n`;
const files = {
  'app/own.ts': 'export const own = () => 1;',
  'app/both.spec.ts': calls('own', './own') + calls('far', '../far/far'),
  'far/far.ts': 'export const far = () => 1;',
  'other/other.ts': 'export const other = () => 1;',
  'other/other.spec.ts': calls('other', './other'),
};
const projects = [{ root: 'app' }, { root: 'far' }, { root: 'other' }];
const edit = (...paths: string[]) =>
  Object.fromEntries(paths.map((path): [string, [string, string]] => [path, ['1', '2']]));
const APP = { project: 'app', target: 'test' };

test.each([
  [['app/own.ts', 'other/other.ts'], ['app/own.ts']],
  [
    ['app/own.ts', 'far/far.ts'],
    ['app/own.ts', 'far/far.ts'],
  ],
])('after edits to %j, the causes of a task are %j', async (edited, expected) => {
  const { tasks } = await causesOf(await analyse({ files, projects, change: edit(...edited) }));
  expect(tasks.find(({ project }) => project === 'app')?.files).toEqual(expected);
});

test('a declared path is a link behind any other reason, and for a target that runs whole', async () => {
  const analysis = await analyse({
    files,
    projects: [{ root: 'app' }, { root: 'other', opaque: true }],
    change: { ...edit('app/own.ts'), 'schema.sql': '' },
    options: { dependencies: [{ tests: ['**/*.spec.ts'], paths: ['*.sql'] }] },
  });
  const linksOf = linkFinder(analysis);
  expect(linksOf(APP)).toContainEqual({ file: 'schema.sql', tests: ['app/both.spec.ts'], isSetting: false });
  expect(linksOf({ project: 'other', target: 'test' })).toEqual([{ file: 'schema.sql', tests: [] }]);
});

test.each<[string, Partial<Scenario>]>([
  ['alwaysRun', { options: { alwaysRun: ['app/**'] } }],
  [
    'an implicit dependency',
    { projects: [{ root: 'app', implicitDependencies: ['other'] }, { root: 'other' }] },
  ],
  [
    'doubt',
    {
      files: { ...files, 'app/both.spec.ts': `test('any', () => require(process.env.NAME));` },
      projects: [{ root: 'app', dependencies: ['other'] }, { root: 'other' }],
    },
  ],
])('a test that is selected by %s has no link', async (_, scenario) => {
  const analysis = await analyse({ files, projects, change: { 'other/new.json': '{}' }, ...scenario });
  expect(analysis.selection.tests).toContainEqual(expect.objectContaining(APP));
  expect(linkFinder(analysis)(APP)).toEqual([]);
});

test('when the test that compiles a file is in a task that is not started, one that is started takes over', async () => {
  const loads = `import { kept } from '../shared';\ntest('kept', () => kept());`;
  const analysis = await analyse({
    files: {
      'shared.ts': 'export const kept = () => 0;\nexport const unused = () => 1;',
      'a/a.spec.ts': loads,
      'b/b.spec.ts': loads,
    },
    projects: [{ root: 'a' }, { root: 'b' }],
    change: edit('shared.ts'),
    modules: { typeChecks: 'loaded-files' },
  });
  const [witness] = analysis.selection.tests;
  expect(witness && linkFinder(analysis)(witness)).toEqual([]);
  const { selection } = await withStartedWitnesses(analysis, ({ project }) => project !== witness?.project);
  expect(selection.targets.map(({ selected }) => selected)).toEqual([['a/a.spec.ts'], ['b/b.spec.ts']]);
});

test.each([
  [`readFileSync(join(__dirname, '../data/rows.csv'))`, true],
  [`readFileSync(join(__dirname, '../data', process.env.NAME))`, true],
  [`readFileSync('../data/rows.csv')`, true],
  [`readFileSync(join(process.env.ROOT, 'data/rows.csv'))`, true],
  [`expect(name).toBe('README.md')`, false],
  [`loadTable('top.csv')`, true],
  [`readFileSync(join(__dirname, '..', process.env.NAME))`, false],
])('whether %s links a test to a changed file is %s', async (code, expected) => {
  const spec = `import { readFileSync } from 'node:fs';\nimport { join } from 'node:path';\ntest('a', () => { ${code}; });`;
  const analysis = await analyse({
    files: { 'app/a.spec.ts': spec },
    projects,
    change: { 'data/rows.csv': '', 'top.csv': '', 'README.md': '' },
  });
  expect(analysis.selection.tests).toHaveLength(1);
  expect(linkFinder(analysis)(APP).length > 0).toBe(expected);
});
