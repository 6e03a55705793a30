import { treeSitterLanguage } from '../tree-sitter/language';

export const python = treeSitterLanguage({
  name: 'python',
  extensions: ['.py'],
  isTest: (path) => /(^|\/)(tests?\/|test_[^/]*$|conftest\.py$)|_test\.py$/.test(path),
  frames: async (trace) => (await import('./frames')).frames(trace),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
  behaviour: () => import('./select/behaviour'),
  readRecords: async (request) => (await import('./records/reader')).openCodeReader(request),
  select: async (request, untracked) => (await import('./select/program')).select(request, untracked),
});
