import { runTargetsOf } from './run-targets';

test.each([
  ['a filter that does not record', { missingRecording: 'Run init again.' }, ['--coverage'], true],
  ['that filter without the flag', { missingRecording: 'Run init again.' }, [], false],
  ['thresholds', { carriesCoverage: true, hasCoverageThresholds: true }, ['--coverage'], true],
  ['a runner that carries coverage', { carriesCoverage: true }, ['--coverage'], false],
])('whether a forwarded --coverage has to be whole, with %s', (_, traits, forwarded, enforcesCoverage) => {
  const id = { project: 'app', target: 'test' };
  const analysis = {
    targets: [{ ...id, kind: 'narrowable', suites: [], enforcesCoverage: false, ...traits }],
    decisions: [],
    selection: { targets: [{ ...id, selected: [], skipped: [] }] },
  };
  expect(runTargetsOf(analysis, forwarded)).toMatchObject([{ enforcesCoverage }]);
});
