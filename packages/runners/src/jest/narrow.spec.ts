import { join } from 'node:path';
import { createInstalledRepository, logsRun } from '@nx-impact/testing/installed';
import { runPlanned } from '@nx-impact/testing/planned-run';

const JEST = ['jest/bin/jest.js', '--runInBand'];
const files = ['one/a.test.js', 'one/fails.test.js', 'two/b.test.js'];
const repository = createInstalledRepository({
  'package.json': '{}',
  'jest.config.js': `module.exports = {
    filter: 'nx-impact/jest',
    projects: ['one', 'two'].map((rootDir) => ({ rootDir, transform: {} })),
    coverageProvider: 'v8',
    coverageReporters: [],
    coverageThreshold: { global: { functions: 100 } },
  };`,
  'slow-filter.js': `let unwanted;
    const own = async (paths) => {
      if (paths[0].includes('b.test')) await require('timers/promises').setTimeout(50);
      return { filtered: paths.filter((path) => !path.includes(unwanted)) };
    };
    own.setup = async () => void (unwanted = 'fails.test');
    module.exports = require('nx-impact/jest').withNxImpact(own);`,
  'two/half.js': 'exports.used = () => 1;\nexports.unused = () => 2;',
  'one/a.test.js': `${logsRun('a')} test('a', () => {});`,
  'one/fails.test.js': `${logsRun('fails')} test('fails', () => expect(1).toBe(2));`,
  'two/b.test.js': `${logsRun('b')} require('./half').used();
    test('a runner started from here finds no plan', () => expect(process.env.NX_IMPACT_PLAN).toBeUndefined());`,
});

test('a file that the plan has never heard of runs, though a whole project before it is skipped', () => {
  expect(runPlanned(repository, JEST, { skipped: files.slice(0, 2) })).toMatchObject({
    status: 0,
    ran: ['b'],
    said: ['running 1 of 3 test files'],
  });
});

test('a task with nothing to run passes', () => {
  expect(runPlanned(repository, JEST, { skipped: files })).toMatchObject({
    status: 0,
    ran: [],
    said: ['running 0 of 3 test files'],
  });
});

test("the user's own filter still applies, and narrowing waits for its answer on every project", () => {
  const args = [...JEST, '--filter', join(repository.root, 'slow-filter.js')];
  expect(runPlanned(repository, args, { skipped: files.slice(0, 1) })).toMatchObject({
    status: 0,
    ran: ['b'],
    said: ['running 1 of 2 test files'],
  });
});

test('shadow mode runs everything, and names the failure that would have been missed', () => {
  expect(runPlanned(repository, JEST, { skipped: files.slice(0, 2) }, 'shadow')).toMatchObject({
    status: 1,
    ran: ['a', 'b', 'fails'],
    said: [
      'running 3 of 3 test files in shadow mode',
      expect.stringMatching(/^would have skipped 2 of 3 test files, saving [\d.]+ s of [\d.]+ s$/),
      'would have MISSED the failure of one/fails.test.js',
    ],
  });
});
