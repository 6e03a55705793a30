import type { Environment, Environments } from '../probe/environments';

/** Vitest looks for this anywhere in a test file, and takes the first. */
const COMMENT = /@(?:vitest|jest)-environment\s+([\w-]+)\b/;

const BUILT_IN = new Map<string, Environment>([
  ['node', { specifiers: [], platform: 'server' }],
  ['edge-runtime', { specifiers: ['@edge-runtime/vm'], platform: 'server' }],
  ['jsdom', { specifiers: ['jsdom'], platform: 'browser' }],
  ['happy-dom', { specifiers: ['happy-dom'], platform: 'browser' }],
]);

export const vitestEnvironments: Environments = {
  chosenIn: (text) => ({ name: COMMENT.exec(text)?.[1] }),
  named(name) {
    const specifier = name.startsWith('.') ? name : `vitest-environment-${name}`;
    return BUILT_IN.get(name) ?? { specifiers: [specifier], platform: undefined };
  },
};
