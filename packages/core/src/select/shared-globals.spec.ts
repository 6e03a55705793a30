import { check } from '@nx-impact/testing/selection';

const suite = { sharesGlobals: 'singleFork' };
const files = {
  'start.ts': 'export const start = () => 1;',
  'first.spec.ts': `import { start } from './start'; start();`,
  'second.spec.ts': `expect(globalThis.mode).toBeUndefined();`,
};

test('files that share a global scope all run if one can observe the change', () =>
  check({
    files,
    suite,
    change: { 'start.ts': `export const start = () => (globalThis.mode = 'on');` },
    selects: ['first', 'second'],
  }));

test('they are all skipped if none can', () =>
  check({ files, suite, change: { 'start.ts': `// Starts.\n${files['start.ts']}` }, selects: [] }));

test('the others run when one of them is deleted, since it may have prepared the scope', () =>
  check({ files, suite, change: { 'first.spec.ts': null }, selects: ['second'] }));
