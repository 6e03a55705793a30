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

const zod = `import { z } from 'zod';\n`;
test.each([
  ['only returns a function', `const make = () => ({ run: () => 111 });\nexport const value = [make()];`],
  [
    'returns a function after other work',
    `function make() { const name = String(1); return { name, run() { return 111; } }; }\nexport const value = { ...make() };`,
  ],
  [
    'passes a function to another wrapper',
    `const later = (f) => () => f();\nconst wrap = (f) => later(f);\n${wrapped}`,
  ],
  [
    'puts a function into a schema',
    `${zod}const wrap = (f) => z.object({ a: z.any().refine(f) });\n${wrapped}`,
  ],
  [
    'makes the schema that a chain refines',
    `${zod}function make() { return z.any(); }\nexport const value = make().refine(() => 111);`,
  ],
  [
    'refines the schema that it is given',
    `${zod}const base = z.any();\nconst refine = (it: typeof base) => it.refine(() => 111);\nexport const value = refine(base);`,
  ],
  [
    'refines a parameter that is annotated as a schema',
    `${zod}const refine = (it: z.ZodType) => it.refine(() => 111);\nexport const value = refine(z.any());`,
  ],
  [
    'takes the shape of a schema',
    `${zod}const base = z.object({ a: z.any().refine(() => 111) });\nexport const value = z.object(base.shape);`,
  ],
])('a call at load time that %s leaves it uncalled', (_, source) =>
  check({ ...scenario(source), selects: ['user'] }),
);

test.each([
  ['evaluates the code in its result', `const make = () => ({ size: 111 });\nexport const value = make();`],
  [
    'runs the code before its result',
    `function make() { const f = () => 111; f(); return { f }; }\nexport const value = make();`,
  ],
  ['has its result called', `const make = () => ({ run: () => 111 });\nexport const value = make().run();`],
  [
    'has its result given to unknown code',
    `const make = () => ({ run: () => 111 });\nexport const value = consume(make());`,
  ],
  [
    'returns a getter',
    `const make = () => ({ get a() { return 111; } });\nexport const value = { ...make() };`,
  ],
  [
    'calls a parameter that hides a wrapper',
    `const later = (f) => () => f();\nconst make = (later) => later(() => 111);\nexport const value = make(consume);`,
  ],
  ['gives its parameter to unknown code', `const wrap = (f) => ({ a: consume(f) });\n${wrapped}`],
  [
    'calls a method of its parameter',
    `const make = (it) => it.run();\nexport const value = make({ run: () => 111 });`,
  ],
  [
    'refines what may be no schema',
    `const refine = (it) => it.refine(() => 111);\nexport const value = refine(globalThis.base);`,
  ],
  [
    'parses with the schema that it is given',
    `${zod}const base = z.any().refine(() => 111);\nconst run = (it: typeof base) => it.parse(0);\nexport const value = run(base);`,
  ],
  [
    'calls what a wrapper gives',
    `const later = (f) => () => f();\nconst wrap = (f) => later(f)();\n${wrapped}`,
  ],
  [
    'calls what a library’s wrapper gives',
    `import { promisify } from 'node:util';\nexport const value = promisify(() => 111)();`,
  ],
  [
    'maps the options of a schema',
    `${zod}const base = z.enum(['a']);\nexport const value = base.options.map(() => 111);`,
  ],
  [
    'calls data whose type is inferred from a schema',
    `${zod}const base = z.any();\nconst run = (it: z.infer<typeof base>) => it.run();\nexport const value = run({ run: () => 111 });`,
  ],
  [
    'calls data whose type has the name of its schema',
    `${zod}const Job = z.any();\ntype Job = z.infer<typeof Job>;\nconst run = (it: Job) => it.run(() => 111);\nexport const value = run(globalThis.job);`,
  ],
  [
    'formats an error of Zod’s',
    `${zod}const show = (it: z.ZodError) => it.format(() => 111);\nexport const value = show(globalThis.error);`,
  ],
])('a call at load time that %s counts for every loader', (_, source) =>
  check({ ...scenario(source), selects: ['loader', 'user'] }),
);

test('a module that a constant takes with requireActual is loaded with it', () =>
  check({
    files: {
      ...scenario(`export const value = String(jest.requireActual('./other'));`).files,
      'other.ts': 'setUp(111);',
    },
    change: { 'other.ts': ['111', '222'] },
    selects: ['loader', 'user'],
  }));

test.each([
  'const value = [exports.get()];',
  'const make = () => [module.exports.get()];\nconst value = make();',
  'const make = () => [consume(exports)];\nconst value = make();',
])('%j runs the module’s own export as it loads', (source) =>
  check({
    files: { 'lib.js': `exports.get = () => 111;\n${source}`, 'loader.spec.ts': `import './lib';` },
    change: { 'lib.js': ['111', '222'] },
    selects: ['loader'],
  }),
);
