import { createInstalledRepository } from '@nx-impact/testing/installed';
import { runPlanned } from '@nx-impact/testing/planned-run';
import { describeTrace } from '@nx-impact/testing/traces';
import { readTraces } from './traces';

const passes = (body: string) => `test('it', async () => { ${body} });`;

/** Without exact counts, V8 forgets a function that has been collected. */
const profiling = (steps: string) =>
  passes(`
    const { work } = require('./steps');
    const session = new (require('inspector').Session)();
    session.connect();
    session.post('Profiler.enable');
    ${steps}
    require('v8').setFlagsFromString('--expose-gc'); require('vm').runInNewContext('gc')();`);

const repository = createInstalledRepository({
  'package.json': '{}',
  'jest.config.js': `module.exports = {
    filter: 'nx-impact/jest/record', transform: {}, cacheDirectory: '<rootDir>/node_modules/.cache' };`,
  'steps.js': `exports.work = () => [1].map(() => 'in callback');
    exports.unused = () => 'in unused';`,
  'covering.test.js': profiling(`
    session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
    session.post('Profiler.stopPreciseCoverage');
    session.post('Profiler.disable');
    session.disconnect();
    work();`),
  'answered.test.js': profiling(`session.post('Profiler.disable', work); session.disconnect();`),
  'leaving.test.js': profiling(`
    session.post('Profiler.start');
    session.post('Profiler.stop', () => session.disconnect());
    work();`),
  'sign.js': `exports.sign = (n) => (n < 0 ? 'negative' : 'other');`,
  'sign.check.js': `require('node:test')('sign', () => void require('./sign').sign(1));`,
  'child.test.js': passes(`
    const flags = ['--experimental-test-coverage', '--test-reporter=tap', 'sign.check.js'];
    const report = require('child_process').execFileSync(process.execPath, flags, { encoding: 'utf8' });
    expect(report).toMatch(/sign.js +\\| 100.00 \\| +66.67 /);`),
});

let files;
beforeAll(() => {
  runPlanned(repository, ['jest/bin/jest.js', '--runInBand'], {}, 'none');
  ({ files } = describeTrace(repository.root, readTraces(repository.root)[0]));
});

test.each([
  ['after its own coverage has ended', 'covering'],
  ['in the callback of the command that ends its profiler', 'answered'],
  ['after a callback has disconnected its profiler', 'leaving'],
])('a function counts that a test runs %s', (_, name) => {
  expect(files[name]).toMatchObject({ result: 'passed', ran: ['callback'] });
});

test("a child's report of its own coverage keeps its branches", () => {
  expect(files.child).toMatchObject({ result: 'passed', gaps: [] });
});
