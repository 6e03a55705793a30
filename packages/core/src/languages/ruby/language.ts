import { treeSitterLanguage } from '../tree-sitter/language';

export const ruby = treeSitterLanguage({
  name: 'ruby',
  extensions: ['.rb'],
  isTest: (path) => /(^|\/)(test|spec)\/|_(test|spec)\.rb$/.test(path),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
});
