import { findingsOf, mendingLines } from './advice';

test('the line to add names nothing that a glob beside it covers', () => {
  const mends = [
    { tests: ['app/**'], paths: ['data/**', 'data/rows/**'] },
    { tests: ['app/a.spec.ts', 'apps/b.spec.ts'], paths: ['data/**', 'data/rows/**'] },
  ];
  expect(mendingLines(mends.map((mend) => ({ finding: '', mend })))).toEqual([
    expect.stringContaining(': { "tests": ["app/**", "apps/b.spec.ts"], "paths": ["data/**"] }'),
  ]);
});

test('targets that depend on the same files share one finding', () => {
  const advice = ['.npmrc', 'data/**', '.npmrc', '.npmrc'].map((path, index) => ({
    finding: `${index} depends on ${path}.`,
    mend: { tests: [`${index}/**`], paths: [path] },
  }));
  expect(findingsOf(advice)).toEqual([
    '0 depends on .npmrc.',
    '1 depends on data/**.',
    'So do the tests of 2 more targets.',
  ]);
});
