import { createInstalledRepository, logsRun } from '@nx-impact/testing/installed';
import { runPlanned } from '@nx-impact/testing/planned-run';

const VITEST = ['vitest/vitest.mjs', 'run'];
const odd = 'lib/[id]/(a|b) {é}+!.test.js';
const repository = createInstalledRepository({
  'package.json': '{}',
  'vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
    export default { plugins: [nxImpact()], test: { dir: 'lib', globals: true, pool: 'threads' } };`,
  'tsconfig.json': '{ "compilerOptions": { "types": [], "lib": ["es5"] }, "files": ["lib/t.test-d.ts"] }',
  [odd]: `${logsRun('odd')} test('fails', () => expect(1).toBe(2));`,
  'lib/i/a é!.test.js': `${logsRun('lookalike')}
    test('a runner started from here finds no plan', () => expect(process.env.NX_IMPACT_PLAN).toBeUndefined());`,
  'lib/t.test-d.ts': `export const wrong: number = '';`,
});
const all = [odd, 'lib/i/a é!.test.js'];

test('a name with glob characters skips that file alone', () => {
  expect(runPlanned(repository, VITEST, { skipped: [odd], selected: all.slice(1) })).toMatchObject({
    status: 0,
    ran: ['lookalike'],
    said: ['running 1 of 2 test files'],
  });
});

test('a task with nothing to run passes, and its type tests are skipped too', () => {
  const skipped = [...all, 'lib/t.test-d.ts'];
  expect(runPlanned(repository, [...VITEST, '--typecheck'], { skipped })).toMatchObject({
    status: 0,
    ran: [],
    said: ['running 0 of 3 test files'],
  });
});

test('shadow mode runs everything, and names the failure that would have been missed', () => {
  const { status, ran, said } = runPlanned(repository, VITEST, { skipped: [odd] }, 'shadow');
  expect([status, ran]).toEqual([1, ['lookalike', 'odd']]);
  expect(said).toContain(`would have MISSED the failure of ${odd}`);
});

test('a dir is taken from the current folder, so a file is not skipped for its namesake in the root', () => {
  const passes = (name: string) => `${logsRun(name)} test('passes', () => {});`;
  repository.write({ 'two/same.test.js': passes('outer'), 'two/root/two/same.test.js': passes('inner') });
  const args = [...VITEST, '--config=../../vitest.config.mjs', '--root=two/root', '--dir=two'];
  expect(runPlanned(repository, args, { skipped: ['two/root/two/same.test.js'] }).ran).toEqual(['outer']);
});
