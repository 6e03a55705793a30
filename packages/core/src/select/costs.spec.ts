import { describeScenario } from '@nx-impact/testing/selection';
import { precisionCosts } from './costs';

test('a namespace that escapes in a setup file is named, with the tests that it widens', async () => {
  const { comparison, workspace, targets } = await describeScenario({
    files: {
      'lib.ts': 'export const a = 1, b = 2, c = 3;',
      'setup.ts': `import * as lib from './lib';\nuse(lib.a);\nuse(lib);`,
      'one.spec.ts': '',
      'two.spec.ts': '',
    },
    change: {},
    suite: { setupFiles: ['setup.ts'] },
  });
  expect(await precisionCosts(comparison.head, workspace, targets)).toEqual([
    { file: 'setup.ts', line: 3, message: expect.stringContaining('lib.ts escape'), tests: 2, symbols: 3 },
  ]);
});

test('a decorated class is named, as all its methods count for the tests that only load it', async () => {
  const methods = [...'abcdefghij'].map((name) => `${name}() {}`).join(' ');
  const { comparison, workspace, targets } = await describeScenario({
    files: {
      'service.ts': `const register = (type) => void all.push(type);\n@register\nexport class Service { ${methods} }`,
      'one.spec.ts': `import './service';`,
      'two.spec.ts': '',
    },
    change: {},
  });
  expect(await precisionCosts(comparison.head, workspace, targets)).toMatchObject([
    {
      file: 'service.ts',
      message: expect.stringContaining('uses Service as it loads'),
      tests: 1,
      symbols: 12,
    },
  ]);
});

test('a test that uses much is no cost', async () => {
  const names = [...'abcdefghijkl'];
  const { comparison, workspace, targets } = await describeScenario({
    files: {
      'lib.ts': names.map((name) => `export function ${name}() {}`).join('\n'),
      'one.spec.ts': `import { ${names} } from './lib';\ntest('all', () => { ${names.join('(); ')}(); });`,
    },
    change: {},
  });
  expect(await precisionCosts(comparison.head, workspace, targets)).toEqual([]);
});
