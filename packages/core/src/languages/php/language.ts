import { treeSitterLanguage } from '../tree-sitter/language';

export const php = treeSitterLanguage({
  name: 'php',
  extensions: ['.php'],
  inertImports: true,
  isTest: (path) => /(^|\/)[Tt]ests?\/|Test\.php$/.test(path),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
});
