import { footprintsAfter } from '@nx-impact/testing/programs/search';

async function differs(files, change) {
  const program = { files, tests: ['a.spec.ts'], runner: 'vitest', native: false };
  const footprintsOf = await footprintsAfter(program);
  const [before] = await footprintsOf(program);
  const [after] = await footprintsOf({ ...program, files: { ...files, ...change } });
  return before !== after;
}

const files = {
  'math.ts': 'export const add = (a, b) => a + b;',
  'index.ts': `export * from './math';`,
  'first.ts': `globalThis.log.push('first');`,
  'second.ts': `globalThis.log.push('second');`,
  'start.ts': `import './first';\nimport './second';`,
  'a.spec.ts': `import './start';\nimport { add } from './index'; add(1, 2);`,
};

test.each([
  ['a function that ran', true, { 'math.ts': 'export const add = (a, b) => a - b;' }],
  ['the order of effects', true, { 'start.ts': `import './second';\nimport './first';` }],
  ['a comment that moves the code', false, { 'math.ts': `// Sums.\n${files['math.ts']}` }],
  [
    'an inert module in a barrel',
    false,
    { 'index.ts': `export * from './math'; export * from './pi';`, 'pi.ts': 'export const pi = 3;' },
  ],
])('whether a footprint changes with %s is %s', async (_, expected, change) =>
  expect(await differs(files, change)).toBe(expected),
);

test('a footprint changes with the side from which a cycle without effects is first entered', async () => {
  const cycle = {
    'first.ts': `import { limit } from './second';\nexport const sizes = { limit };`,
    'second.ts': `import './first';\nexport const limit = 1;`,
    'start.ts': `import './first';`,
    'a.spec.ts': `import './start';\ntest('t', () => import('./second'));`,
  };

  expect(await differs(cycle, { 'start.ts': 'export {};' })).toBe(true);
});
