import { check } from '@nx-impact/testing/selection';

const files = {
  'types.ts': 'export interface Size { width: number }\nexport interface Unused { a: 1 }',
  'lib.ts': `import type { Size } from './types';\nexport const area = (size: Size): number => 0;\nexport const zero = (): number => 0;\nconst idle = (): number => 1;`,
  'area.spec.ts': `import { area } from './lib';\ntest('', () => area({ width: 1 }));`,
  'zero.spec.ts': `import { zero } from './lib';\ntest('', () => zero());`,
};
const widen = { 'types.ts': ['width: number', 'width: string'] as [string, string] };
const breakIdle = { 'lib.ts': ['=> 1', `=> 'one'`] as [string, string] };

test('a type selects nothing where types are erased', () => check({ files, change: widen, selects: [] }));

describe('under a runner that checks the files that it loads', () => {
  const modules = { typeChecks: 'loaded-files' } as const;

  test('a type selects the tests whose own check it can fail', () =>
    check({ files, modules, change: widen, selects: ['area'] }));

  test('a file that no selected test compiles gets one', () =>
    check({ files, modules, change: breakIdle, selects: ['area'] }));

  test('a test that mocks the file does not count as compiling it', () =>
    check({
      files: { ...files, 'area.spec.ts': `jest.mock('./lib', () => ({}));\n${files['area.spec.ts']}` },
      modules,
      change: breakIdle,
      selects: ['zero'],
    }));

  test('a type that nothing names selects nothing', () =>
    check({ files, modules, change: { 'types.ts': ['a: 1', 'a: 2'] }, selects: [] }));

  test('a global declaration selects every test', () =>
    check({
      files,
      modules,
      change: { 'globals.d.ts': 'declare const test: number;' },
      selects: ['area', 'zero'],
    }));
});

describe('under a runner that checks a whole project', () => {
  const typed = {
    ...files,
    'first.spec-d.ts': 'export {};',
    'size.spec-d.ts': `import type { Size } from './types';\nlet size: Size;`,
  };
  const modules = { typeChecks: 'project', typeTests: ['first.spec-d.ts', 'size.spec-d.ts'] } as const;

  test('a type selects the type tests that name it', () =>
    check({ files: typed, modules, change: widen, selects: ['size'] }));

  test('any other edit selects one, so that the checker starts', () =>
    check({ files: typed, modules, change: breakIdle, selects: ['first'] }));
});
