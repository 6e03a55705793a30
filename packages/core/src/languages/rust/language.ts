import { treeSitterLanguage } from '../tree-sitter/language';

export const rust = treeSitterLanguage({
  name: 'rust',
  extensions: ['.rs'],
  isTest: (path) => /(^|\/)(tests|benches)(\/|\.rs$)/.test(path),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
});
