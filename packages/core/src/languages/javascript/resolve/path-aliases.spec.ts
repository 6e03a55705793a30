import { describeScenario } from '@nx-impact/testing/selection';
import { pathAliases } from './path-aliases';

test("an app's own baseUrl does not hide what the workspace's tsconfig makes of an alias", async () => {
  const files = {
    'tsconfig.base.json': JSON.stringify({ compilerOptions: { paths: { '@org/*': ['libs/*'] } } }),
    'web/tsconfig.json': JSON.stringify({
      extends: '../tsconfig.base.json',
      compilerOptions: { baseUrl: '.' },
    }),
  };
  const { comparison, workspace } = await describeScenario({ files, change: {} });
  const found = pathAliases(comparison.head, workspace)('web', '@org/theme');
  expect(found.sort()).toEqual(['libs/theme', 'web/libs/theme']);
});
