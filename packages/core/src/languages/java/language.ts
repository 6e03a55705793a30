import { treeSitterLanguage } from '../tree-sitter/language';

export const java = treeSitterLanguage({
  name: 'java',
  extensions: ['.java'],
  isTest: (path) => /(^|\/)src\/test\/|Tests?\.java$/.test(path),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
});
