import { probedRunner } from '../probe/describe';
import { vitestEnvironments } from './environments';

const MEANINGS = { mock: 'mock', doMock: 'mock', importActual: 'actual', importMock: 'mocked' } as const;

export const vitestRunner = probedRunner({
  name: 'vitest',
  withoutCoverage: ['--coverage.enabled=false'],
  executors: ['@nx/vitest:test', '@nx/vite:test', '@nrwl/vite:test'],
  watch: { flags: ['--watch', '-w', '--ui'], verbs: ['watch', 'dev'], once: 'run' },
  environments: vitestEnvironments,
  moduleCalls: Object.fromEntries(
    Object.entries(MEANINGS).flatMap(([method, meaning]) => [
      [`vi.${method}`, meaning],
      [`vitest.${method}`, meaning],
    ]),
  ),
});
