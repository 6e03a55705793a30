import { createRepository } from '@nx-impact/testing/repository';
import { type TargetSketch } from '@nx-impact/testing/sketch';
import { describeTargets, reasonOf } from '@nx-impact/testing/test-targets';

const { root } = createRepository({ 'a/jest.config.js': 'module.exports = {};' });

async function reason(name: string, target: TargetSketch, names?: string[]) {
  return reasonOf((await describeTargets(root, { a: { [name]: target } }, names))[`a:${name}`]);
}

test.each<[string, TargetSketch, string]>([
  ['check', 'npx mocha', 'runs mocha'],
  ['check', 'cargo test --all', 'runs cargo test'],
  ['check', { executor: '@angular-devkit/build-angular:karma' }, 'runs karma'],
  ['check', { executor: '@nx/cypress:cypress' }, 'runs cypress'],
  ['check', 'with-secrets jest', 'have the target start jest directly'],
  ['unit-test', './run.sh', 'starts ./run.sh, which is not understood'],
  ['test', 'tsc && jest', 'also runs tsc'],
  ['test', 'vitest $FILES', 'variable'],
  ['test', 'jest one && jest other', 'finds no test file'],
  ['e2e', 'pytest', 'marks it as end-to-end'],
])('the target %s, %j, can only run whole', async (name, target, expected) => {
  expect(await reason(name, target)).toContain(expected);
});

test.each<[string, TargetSketch, string]>([
  ['build', 'tsc', 'not understood'],
  ['test:types', 'tsc', 'not understood'],
  ['lint', 'eslint jest', 'not understood'],
  ['test:all', 'nx run-many -t test', 'not understood'],
  ['test:dev', 'vitest --watch', 'keeps running'],
  ['tdd', { executor: '@nx/jest:jest', options: { watch: true } }, 'keeps running'],
  ['test-ci', { executor: 'nx:noop', nonAtomizedTarget: 'test' }, 'atomized form of "test"'],
  ['test-ci--a.spec.ts', { options: { command: 'jest a.spec.ts' }, nonAtomizedTarget: 'test' }, 'atomized'],
])('the target %s, %j, is listed only when it is named', async (name, target, expected) => {
  expect(await reason(name, target)).toBeUndefined();
  expect(await reason(name, target, [name])).toContain(expected);
});

test.each<[string, TargetSketch, string]>([
  ['e2e', 'jest', 'marks it as end-to-end'],
  [
    'test',
    { executor: 'nx:run-commands', options: { command: 'jest', cwd: 'a' }, dependsOn: ['api:serve'] },
    'depends on the server "api:serve"',
  ],
])('the suites of the target %s, %j, are end-to-end', async (name, target, sign) => {
  const { suites } = (await describeTargets(root, { a: { [name]: target } }))[`a:${name}`];
  expect(suites.map(({ endToEnd }) => endToEnd.sign)).toEqual([expect.stringContaining(sign)]);
});
