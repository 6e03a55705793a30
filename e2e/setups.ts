import type { Files } from '@nx-impact/testing/repository';

export interface Setup {
  readonly title: string;
  readonly daemon: boolean;
  /** Everything but the sources of the projects `libs/jest` and `libs/vitest`. */
  readonly files: Files;
}

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const manifest = (devDependencies: Record<string, string>, more = {}) =>
  json({ name: 'workspace', private: true, ...more, devDependencies });

export const setups: readonly Setup[] = [
  {
    title: 'Nx 22: Jest 29 inferred, Vitest 1 by executor',
    daemon: false,
    files: {
      'package.json': manifest({
        nx: '22.1.3',
        '@nx/jest': '22.1.3',
        '@nx/vitest': '22.1.3',
        jest: '29.7.0',
        typescript: '5.9.3',
        vitest: '1.6.1',
        vite: '^5',
      }),
      'nx.json': json({
        plugins: [{ plugin: '@nx/jest/plugin', options: { targetName: 'test' } }],
        targetDefaults: { '@nx/vitest:test': { cache: true, inputs: ['default', '^default'] } },
      }),
      'tsconfig.base.json': json({ compilerOptions: { paths: {} } }),
      'jest.preset.js': `module.exports = { transform: {} };\n`,
      'libs/jest/project.json': json({ name: 'jest' }),
      'libs/jest/jest.config.js': `module.exports = { preset: '../../jest.preset.js' };\n`,
      'libs/vitest/project.json': json({
        name: 'vitest',
        targets: { test: { executor: '@nx/vitest:test' } },
      }),
      'libs/vitest/tsconfig.json': json({ extends: '../../tsconfig.base.json' }),
      'libs/vitest/vite.config.ts': `import { unit } from '../../unit';\n\nexport default unit(__dirname);\n`,
      'unit.ts': `export const unit = (root: string) => async () => ({ root, test: { globals: true } });\n`,
    },
  },
  {
    title: 'Nx 23 with the daemon: Jest 30 by executor, Vitest 3 by script',
    daemon: true,
    files: {
      'package.json': manifest(
        { nx: '23.0.1', '@nx/jest': '23.0.1', jest: '^30', typescript: '5.9.3', vitest: '^3.2', vite: '^6' },
        { workspaces: ['libs/*'] },
      ),
      'nx.json': json({ targetDefaults: { test: { cache: true } } }),
      'libs/jest/project.json': json({
        name: 'jest',
        targets: {
          test: {
            executor: '@nx/jest:jest',
            inputs: ['default'],
            options: { jestConfig: 'libs/jest/jest.config.mjs' },
          },
        },
      }),
      'libs/jest/jest.config.mjs': `const create = async () => ({ transform: {} });\n\nexport default create();\n`,
      'libs/vitest/package.json': json({ name: 'with-vitest', scripts: { test: 'vitest run' } }),
      'libs/vitest/vitest.config.cjs': `module.exports = { test: { globals: true } };\n`,
    },
  },
  {
    title: 'Nx 24 with the daemon: Jest 30 by script, Vitest 4 inferred',
    daemon: true,
    files: {
      'package.json': manifest(
        { nx: '24.1.1', '@nx/vitest': '24.0.6', jest: '^30', typescript: '5.9.3', vitest: '^4', vite: '^7' },
        { workspaces: ['libs/*'] },
      ),
      'nx.json': json({
        plugins: [{ plugin: '@nx/vitest', options: { testTargetName: 'test' } }],
        targetDefaults: { test: { cache: true, dependsOn: ['build'] } },
      }),
      'libs/jest/package.json': json({
        name: 'with-jest',
        scripts: { build: 'node --version', test: 'jest' },
        jest: { transform: {} },
      }),
      'libs/vitest/package.json': json({ name: 'with-vitest', type: 'module' }),
      'libs/vitest/vitest.config.mts':
        `import { defineConfig } from 'vitest/config';\n\n` +
        `export default defineConfig(() => ({ test: { globals: true, watch: false } }));\n`,
    },
  },
];
