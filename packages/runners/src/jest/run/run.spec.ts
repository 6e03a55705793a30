import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInstalledRepository, logsRun } from '@nx-impact/testing/installed';
import { runPlanned } from '@nx-impact/testing/planned-run';

const JEST = ['jest/bin/jest.js', '--runInBand'];
const files = ['one/a.test.js', 'one/fails.test.js', 'two/b.test.js'];
const repository = createInstalledRepository({
  'package.json': '{}',
  'jest.config.js': `module.exports = require('nx-impact/jest/record').withNxImpact({
    projects: ['one', 'two'].map((rootDir) => ({ rootDir, transform: {} })),
    globalSetup: './setup.js',
  });`,
  'setup.js': `module.exports = () => { ${logsRun('setup')} };`,
  'own-filter.js': `module.exports = require('nx-impact/jest/record').withNxImpact(
    (paths) => ({ filtered: paths.filter((path) => !path.includes('fails')) }));`,
  'one/a.test.js': `${logsRun('a')} test('a', () => {});`,
  'one/fails.test.js': `${logsRun('fails')} test('fails', () => expect(1).toBe(2));`,
  'two/b.test.js': `${logsRun('b')} test('b', () => expect(process.env.NX_IMPACT_PLAN).toBeUndefined());`,
});

test('files start in the order of the plan, and those that it has never heard of come last', () => {
  const { output } = runPlanned(repository, JEST, { selected: [files[2], files[0]] });
  expect(output.match(/(?<=^(PASS|FAIL) ).*/gm)).toEqual([files[2], files[0], files[1]]);
});

test('a task with nothing to run and no report to write passes without its global setup', () => {
  expect(runPlanned(repository, JEST, { skipped: files })).toMatchObject({ status: 0, ran: [] });
});

test('a report is written though nothing runs, and says why each file is skipped', () => {
  const report = join(repository.root, 'report.log');
  const task = { skipped: files, skips: { [files[0]]: { by: 'record' as const } } };
  expect(runPlanned(repository, [...JEST, '--json', '--outputFile', report], task)).toMatchObject({
    status: 0,
    ran: ['setup'],
    said: ['running 0 of 3 test files'],
  });
  const { success, testResults } = JSON.parse(readFileSync(report, 'utf8'));
  const byFile = testResults.toSorted((a, b) => a.name.localeCompare(b.name));
  expect(success).toBe(true);
  expect(byFile[0].assertionResults[0].ancestorTitles).toEqual(['a.test.js']);
  expect(byFile.map(({ status, assertionResults }) => [status, assertionResults[0].title])).toEqual([
    ['skipped', expect.stringContaining('it has passed before')],
    ['skipped', expect.stringContaining('nothing that it uses')],
    ['skipped', expect.stringContaining('nothing that it uses')],
  ]);
});

test('with coverage on, a file that has no recorded coverage runs', () => {
  const args = [...JEST, '--coverage', '--coverageReporters=none'];
  expect(runPlanned(repository, args, { skipped: files }).ran).toEqual(['a', 'b', 'fails', 'setup']);
});

test("the user's own filter still applies", () => {
  const args = [...JEST, '--filter', join(repository.root, 'own-filter.js')];
  expect(runPlanned(repository, args, { skipped: files.slice(0, 1) })).toMatchObject({
    status: 0,
    ran: ['b', 'setup'],
    said: ['running 1 of 2 test files'],
  });
});

test('shadow mode hears how each file ended', () => {
  const { said } = runPlanned(repository, JEST, { skipped: files.slice(0, 2) }, 'shadow');
  expect(said).toContain('would have MISSED the failure of one/fails.test.js');
});
