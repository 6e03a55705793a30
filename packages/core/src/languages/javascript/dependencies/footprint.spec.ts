import { describeScenario } from '@nx-impact/testing/selection';
import { digestOfFootprint, openFootprints } from './footprint';

/** The footprints of each test in the base and in the head, each made from its own revision alone. */
async function footprintsOf(scenario) {
  const { comparison, workspace, targets } = await describeScenario(scenario);
  const [suite] = targets[0].suites;
  const [before, after] = await Promise.all(
    [comparison.base, comparison.head].map((snapshot) => openFootprints(snapshot, workspace, [suite])),
  );
  return suite.tests.map((test) => ({ test, before: before(suite, test), after: after(suite, test) }));
}

async function expectDiffering(scenario, tests) {
  const footprints = await footprintsOf(scenario);
  const differing = footprints.filter(
    ({ before, after }) => digestOfFootprint(before) !== digestOfFootprint(after),
  );
  expect(differing.map(({ test }) => test.replace('.spec.ts', ''))).toEqual(tests);
}

const lock = (versions) =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { dependencies: { pad: '*', other: '*' } },
      'node_modules/pad': { version: versions.pad ?? '1.0.0', dependencies: { fill: '*' } },
      'node_modules/fill': { version: versions.fill ?? '1.0.0' },
      'node_modules/other': { version: versions.other ?? '1.0.0' },
    },
  });

const files = {
  'package-lock.json': lock({}),
  'math.ts': 'export const add = (a, b) => a + b;\nexport const half = (a) => a / 2;',
  'index.ts': `export * from './math';`,
  'first.ts': `globalThis.log.push('first');`,
  'second.ts': `globalThis.log.push('second');`,
  'start.ts': `import './first';\nimport './second';`,
  'rates.txt': '1',
  'add.spec.ts': `import { add } from './index'; add(1, 2);`,
  'label.spec.ts': `import pad from 'pad'; pad('a');`,
  'rates.spec.ts': `import { readFileSync } from 'fs'; readFileSync(__dirname + '/rates.txt');`,
  'start.spec.ts': `import './start';`,
};

test.each([
  ['a function that it calls', { 'math.ts': files['math.ts'].replace('a + b', 'a - b') }, ['add']],
  ['a file that it names', { 'rates.txt': '2' }, ['rates']],
  ['a dependency of its package', { 'package-lock.json': lock({ fill: '1.1.0' }) }, ['label']],
  ['the order of what it loads', { 'start.ts': `import './second';\nimport './first';` }, ['start']],
  ['its snapshot', { '__snapshots__/add.spec.ts.snap': '3' }, ['add']],
  ['the settings of its compiler', { '.swcrc': '{}' }, ['add', 'label', 'rates', 'start']],
])("a test's footprint changes with %s", (_, change, tests) => expectDiffering({ files, change }, tests));

test.each([
  ['a function that no test calls', { 'math.ts': files['math.ts'].replace('a / 2', 'a * 0.5') }],
  ['a comment that moves the code', { 'math.ts': `// Sums.\n${files['math.ts']}` }],
  ['a package that no test loads', { 'package-lock.json': lock({ other: '2.0.0' }) }],
  [
    'an inert module in a barrel',
    { 'index.ts': `export * from './math'; export * from './pi';`, 'pi.ts': 'export const pi = 3;' },
  ],
])('no footprint changes with %s', (_, change) => expectDiffering({ files, change }, []));

test('a footprint changes with the side from which a cycle without effects is first entered', () =>
  expectDiffering(
    {
      files: {
        'first.ts': `import { limit } from './second';\nexport const sizes = { limit };`,
        'second.ts': `import './first';\nexport const limit = 1;`,
        'start.ts': `import './first';`,
        'late.spec.ts': `import './start';\ntest('t', () => import('./second'));`,
      },
      change: { 'start.ts': 'export {};' },
    },
    ['late'],
  ));

test('a footprint has the bodies of its functions, and a doubt only where something cannot be followed', async () => {
  const unknown = `import { readFileSync } from 'fs';\nreadFileSync(process.argv[2]);`;
  const footprints = await footprintsOf({ files: { ...files, 'unknown.spec.ts': unknown }, change: {} });
  const byTest = Object.fromEntries(footprints.map(({ test, after }) => [test, after]));

  const add = byTest['add.spec.ts'].prints.find(({ subject }) => subject.name === 'add');
  expect(add.bodies).toEqual([[1, 29, 1, 34, expect.any(String), expect.any(String), -1]]);
  expect(byTest['add.spec.ts'].doubts).toEqual([]);
  expect(byTest['unknown.spec.ts'].doubts).toContainEqual(
    expect.objectContaining({ file: 'unknown.spec.ts', line: 2 }),
  );
});

test('without a lockfile, a package is a doubt', async () => {
  const [{ after }] = await footprintsOf({ files: { 'label.spec.ts': files['label.spec.ts'] }, change: {} });

  expect(after.doubts).toContainEqual({
    file: 'label.spec.ts',
    note: 'loads pad, which no readable lockfile describes',
  });
});
