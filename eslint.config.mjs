import js from '@eslint/js';
import tseslint from 'typescript-eslint';
import layers from './tools/lint/layers.js';

export default tseslint.config(
  { ignores: ['dist', 'tmp', '.nx'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  { rules: { 'no-undef': 'off', '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    plugins: { architecture: { rules: { layers } } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error', 'architecture/layers': 'error' },
  },
  {
    // A wrong assertion in the code that selects could skip a failing test, so each has to be a type or a check.
    files: [
      'packages/core/src/select/**/*.ts',
      'packages/core/src/languages/javascript/{dependencies,exports,facts,select}/**/*.ts',
    ],
    ignores: ['**/*.spec.ts'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'error' },
  },
);
