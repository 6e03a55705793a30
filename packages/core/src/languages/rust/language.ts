import { treeSitterLanguage } from '../tree-sitter/language';

export const rust = treeSitterLanguage({
  name: 'rust',
  extensions: ['.rs'],
  inertImports: true,
  isTest: (path) => /(^|\/)(tests|benches)(\/|\.rs$)/.test(path),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
});
