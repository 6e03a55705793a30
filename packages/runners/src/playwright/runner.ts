import { probedRunner } from '../probe/describe';

export const playwrightRunner = probedRunner({
  name: 'playwright',
  verb: 'test',
  withoutCoverage: [],
  executors: ['@nx/playwright:playwright'],
  watch: { flags: ['--ui', '--debug'] },
  // Every spec runs in plain Node, whatever its comments say.
  environments: { chosenIn: () => ({}), named: () => ({ specifiers: [], platform: 'server' }) },
  moduleCalls: {},
});
