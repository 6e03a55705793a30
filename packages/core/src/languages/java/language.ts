import { treeSitterLanguage } from '../tree-sitter/language';

export const java = treeSitterLanguage({
  name: 'java',
  extensions: ['.java'],
  inertImports: true,
  isTest: (path) => /(^|\/)src\/test\/|Tests?\.java$/.test(path),
  frames: async (trace) => (await import('./frames')).frames(trace),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
});
