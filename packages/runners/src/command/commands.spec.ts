import type { Snapshot } from '@nx-impact/core/model/snapshot';
import { sketchProject, type TargetSketch } from '@nx-impact/testing/sketch';
import { commandsOf } from './commands';

const scripts = {
  unit: 'cross-env TZ=UTC jest --ci',
  loop: 'npm run loop',
  preall: 'tsc',
  all: 'jest',
  postall: 'vitest',
};
const head = {
  read: (path: string) => (path === 'a/package.json' ? JSON.stringify({ scripts }) : undefined),
};

function commands(sketch: TargetSketch) {
  const project = sketchProject('a', { test: sketch });
  return commandsOf(project, project.targets.test, head as Snapshot);
}

test.each([
  ['jest', 'jest', [], {}],
  ['npx --no-install jest -c "my config.js"', 'jest', ['-c', 'my config.js'], {}],
  ['pnpm exec vitest run', 'vitest', ['run'], {}],
  ['yarn vitest run', 'vitest', ['run'], {}],
  ['A=1 env B="x y" ./node_modules/.bin/jest', 'jest', [], { A: '1', B: 'x y' }],
  ['node --no-warnings ../node_modules/jest/bin/jest.js', 'jest', [], { NODE_OPTIONS: '--no-warnings' }],
  ['nx exec -- jest', 'jest', [], {}],
  ['pnpm run unit --watch', 'jest', ['--ci', '--watch'], { TZ: 'UTC' }],
  ['npm run unit --silent -- --bail', 'jest', ['--ci', '--bail'], { TZ: 'UTC' }],
  ['jest --testRegex=.*spec.ts$', 'jest', ['--testRegex=.*spec.ts$'], {}],
  ['bun test', 'bun', ['test'], {}],
])('%s starts %s', (line, program, args, env) => {
  expect(commands(line)).toEqual([{ program, args, env, cwd: 'a', plain: true }]);
});

test.each([
  'jest $FLAGS',
  'jest src/*.spec.ts',
  'jest | tee log',
  'jest || true',
  'jest\ntsc',
  'jest `cat x`',
  'jest ${}',
  'jest {args.x}',
])('what %s runs is up to the shell or to Nx', (line) =>
  expect(commands(line)[0]).toMatchObject({ program: 'jest', plain: false }),
);

test('cd moves the commands after it', () => {
  expect(commands('cd ../b && jest')).toMatchObject([{ program: 'jest', cwd: 'b' }]);
});

test('a script that runs itself ends', () => {
  expect(commands('npm run loop')).toMatchObject([{ program: 'npm' }]);
});

test("the default configuration, args and unknown options become the command's flags", () => {
  const options = { commands: [{ command: 'jest' }], args: ['--ci'], env: { A: 1 }, config: 'a.js' };
  expect(
    commands({ options, configurations: { ci: { config: 'b.js' } }, defaultConfiguration: 'ci' }),
  ).toEqual([{ program: 'jest', args: ['--ci', '--config=b.js'], env: { A: '1' }, cwd: '.', plain: true }]);
});

test('a script target reads its body from package.json if Nx does not give it', () => {
  expect(commands({ executor: 'nx:run-script', options: { script: 'unit' } })).toMatchObject([
    { program: 'jest' },
  ]);
});

test.each<TargetSketch>(['npm run all -- --ci', { executor: 'nx:run-script', options: { script: 'all' } }])(
  '%j also starts the scripts before and after its own',
  (sketch) => expect(commands(sketch).map(({ program }) => program)).toEqual(['tsc', 'jest', 'vitest']),
);

test('a configuration that names another script runs that one, whatever Nx inferred the target from', () => {
  const inferred = { executor: 'nx:run-script', script: 'vitest', options: { script: 'postall' } };
  expect(
    commands({ ...inferred, configurations: { ci: { script: 'unit' } }, defaultConfiguration: 'ci' }),
  ).toMatchObject([{ program: 'jest' }]);
});
