import { treeSitterLanguage } from '../tree-sitter/language';

export const go = treeSitterLanguage({
  name: 'go',
  extensions: ['.go'],
  isTest: (path) => /_test\.go$|(^|\/)testdata\//.test(path),
  frames: async (trace) => (await import('./frames')).frames(trace),
  grammar: () => import('./grammar'),
  rules: () => import('./rules'),
  behaviour: () => import('./select/behaviour'),
  select: async (request, untracked) => (await import('./select/program')).select(request, untracked),
});
