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
);
