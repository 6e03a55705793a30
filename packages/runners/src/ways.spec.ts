import { createRepository } from '@nx-impact/testing/repository';
import { describeTargets, suiteOf } from '@nx-impact/testing/test-targets';

const tsJest = (name: string, module: string) => ({
  [`${name}/jest.config.js`]: `module.exports = { transform: { '\\\\.ts$': ['ts-jest', { tsconfig: '<rootDir>/tsconfig.json' }] } };`,
  [`${name}/tsconfig.json`]: JSON.stringify({ compilerOptions: { module, outDir: `../dist/${name}` } }),
});
const vitest = (name: string, settings: string) => ({
  [`${name}/vitest.config.mjs`]: `export default { ${settings} };`,
});

test.each([
  ['jest', { ...tsJest('a', 'commonjs'), ...tsJest('b', 'commonjs'), ...tsJest('c', 'esnext') }],
  ['vitest run', { ...vitest('a', ''), ...vitest('b', ''), ...vitest('c', `esbuild: { jsx: 'preserve' }`) }],
])('projects under %s have equal transforms only if they compile alike', async (command, files) => {
  const names = ['a', 'b', 'c'];
  const sketches = Object.fromEntries(names.map((name) => [name, { test: command }]));
  const targets = await describeTargets(createRepository(files).root, sketches);
  const [a, b, c] = names.map((name) => suiteOf(targets[`${name}:test`]).modules?.transforms);
  expect(a).toEqual(b);
  expect(a).not.toEqual(c);
});
