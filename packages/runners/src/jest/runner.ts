import { probedRunner } from '../probe/describe';
import { EXECUTORS } from './entries';
import { jestEnvironments } from './environments';

export const jestRunner = probedRunner({
  name: 'jest',
  withoutCoverage: ['--coverage=false'],
  executors: EXECUTORS,
  watch: { flags: ['--watch', '--watchAll', '--watch-all'] },
  environments: jestEnvironments,
  moduleCalls: {
    'jest.mock': 'mock',
    'jest.doMock': 'mock',
    'jest.setMock': 'mock',
    'jest.unstable_mockModule': 'mock',
    'jest.requireActual': 'actual',
    'jest.requireMock': 'mocked',
    'jest.createMockFromModule': 'mocked',
    'jest.genMockFromModule': 'mocked',
  },
});
