import { mendingLines } from './advice';

test('the line to add names nothing that a glob beside it covers', () => {
  const mends = [
    { tests: ['app/**'], paths: ['data/**', 'data/rows/**'] },
    { tests: ['app/a.spec.ts', 'apps/b.spec.ts'], paths: ['data/**', 'data/rows/**'] },
  ];
  expect(mendingLines(mends.map((mend) => ({ finding: '', mend })))).toEqual([
    expect.stringContaining(': { "tests": ["app/**", "apps/b.spec.ts"], "paths": ["data/**"] }'),
  ]);
});
