import { probedRunner } from '../probe/describe';

const MEANINGS = { mock: 'mock', doMock: 'mock', importActual: 'actual', importMock: 'mocked' } as const;

export const vitestRunner = probedRunner({
  name: 'vitest',
  withoutCoverage: ['--coverage.enabled=false'],
  executors: ['@nx/vitest:test', '@nx/vite:test', '@nrwl/vite:test'],
  watchWord: /^(watch|dev|-w|--(watch|ui)(=true)?)$/,
  moduleCalls: Object.fromEntries(
    Object.entries(MEANINGS).flatMap(([method, meaning]) => [
      [`vi.${method}`, meaning],
      [`vitest.${method}`, meaning],
    ]),
  ),
});
