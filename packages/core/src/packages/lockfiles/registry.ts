import type { LockReader } from '../lock';

/** By file name. Each format's parser loads only when such a file has changed. */
export const lockReaders = new Map<string, () => Promise<{ read: LockReader }>>([
  ['package-lock.json', () => import('./npm')],
  ['npm-shrinkwrap.json', () => import('./npm')],
  ['pnpm-lock.yaml', () => import('./pnpm')],
  ['yarn.lock', () => import('./yarn')],
  ['bun.lock', () => import('./bun')],
  ['bun.lockb', () => Promise.reject(new Error('it is binary: run bun install --save-text-lockfile'))],
]);

const OWN_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  'pnpm-lock.yaml': ['pnpm-workspace.yaml'],
  'yarn.lock': ['.yarnrc.yml', '.yarnrc'],
  'bun.lock': ['bunfig.toml'],
};

/** The names of the files beside a lockfile that say how it is installed. */
export function settingsOf(lockfileName: string): string[] {
  return ['.npmrc', ...(OWN_SETTINGS[lockfileName] ?? [])];
}
