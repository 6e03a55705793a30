import { check } from '@nx-impact/testing/selection';

const scenario = (source: string, from = '111', to = '222') => ({
  files: {
    'lib.ts': source,
    'user.spec.ts': `import { value } from './lib';\ntest('', () => value);`,
    'loader.spec.ts': `import './lib';`,
  },
  change: { 'lib.ts': [from, to] as [string, string] },
});
const wrapped = 'export const value = wrap(() => 111);';

test.each([
  'export namespace value { export const limit = 1; export function get() { return 111; } }',
  `function wrap(f) { const inner = () => f(); return inner; }\n${wrapped}`,
  `const wrap = (...all) => () => all.map((f) => f());\n${wrapped}`,
])('%s runs nothing as it loads', (source) => check({ ...scenario(source), selects: ['user'] }));

test.each([
  'export namespace value { function get() { return 111; } export const limit = get(); }',
  `function wrap(f) { function a() { f(); } const b = () => a(); b(); return a; }\n${wrapped}`,
  `const wrap = (...all) => all.map((f) => f());\n${wrapped}`,
])('%s runs its function as it loads', (source) =>
  check({ ...scenario(source), selects: ['loader', 'user'] }),
);

test('a regular expression that does not compile fails every loader', () =>
  check({ ...scenario('export const value = () => /a/;', '/a/', '/(a/'), selects: ['loader', 'user'] }));

test('data that is parsed as it loads counts for every loader', async () => {
  const { files } = scenario(`import data from './data.yaml';\nexport const value = () => data;`);
  await check({
    files: { ...files, 'data.yaml': 'a: 1' },
    change: { 'data.yaml': 'a: [1' },
    selects: ['loader', 'user'],
  });
});
