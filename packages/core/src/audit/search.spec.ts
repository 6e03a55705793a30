import fc from 'fast-check';
import type { Subject } from './sample';
import { checkGroup, findControl, groupClaims, type Trial } from './search';

const subjects = ['a', 'b', 'c', 'd'].map((id) => ({ id, line: 1 }) as Subject);
const some = fc.subarray(subjects);
const testFiles = fc
  .array(
    fc.record({ skippedFor: some, calls: some, fails: fc.boolean(), project: fc.constantFrom('p', 'q') }),
  )
  .map((tests) => tests.map((test, index) => ({ ...test, file: `t${index}`, target: 'test' })));

function trialOf(world: { file: string; calls: Subject[]; fails: boolean }[], ran: string[] = []): Trial {
  return async (tests, broken) => {
    expect(new Set(tests.map(({ project }) => project)).size).toBe(1);
    ran.push(...tests.map(({ file }) => file));
    const running = world.filter(({ file }) => tests.some((test) => test.file === file));
    return {
      passed: running.every(({ fails, calls }) => !fails && !calls.some((id) => broken.includes(id))),
      output: '',
    };
  };
}

test('checking in groups finds exactly what checking each pair of a test and a function would', () =>
  fc.assert(
    fc.asyncProperty(testFiles, async (world) => {
      const findings = await Promise.all(
        groupClaims(world).map((group) => checkGroup(group, trialOf(world))),
      );
      const found = findings
        .flat()
        .map((it) => `${it.test.file} ${it.kind === 'miss' ? it.subject.id : it.kind}`);
      const expected = world.flatMap(({ file, skippedFor, calls, fails }) =>
        fails && skippedFor.length > 0
          ? [`${file} already-failing`]
          : skippedFor.filter((subject) => calls.includes(subject)).map(({ id }) => `${file} ${id}`),
      );
      expect(found.sort()).toEqual(expected.sort());
    }),
    { seed: 1 },
  ));

test('a sound selection costs at most one run of each test file', () =>
  fc.assert(
    fc.asyncProperty(testFiles, async (tests) => {
      const world = tests.map((test) => ({ ...test, fails: false, calls: [] }));
      const ran: string[] = [];
      for (const group of groupClaims(world)) await checkGroup(group, trialOf(world, ran));
      expect(ran).toHaveLength(new Set(ran).size);
    }),
    { seed: 1 },
  ));

test('a test that fails once is unstable, not a miss', async () => {
  let runs = 0;
  const claim = { project: 'p', target: 'test', file: 't', skippedFor: subjects };
  const findings = await checkGroup([claim], async () => ({ passed: runs++ > 0, output: '' }));
  expect(findings.map(({ kind }) => kind)).toEqual(['unstable']);
});

test('a test that always fails or never does is no control', async () => {
  const world = [
    { file: 'always', fails: true, calls: subjects },
    { file: 'never', fails: false, calls: [] },
    { file: 'notices', fails: false, calls: subjects },
  ].map((test) => ({ ...test, project: 'p', target: 'test', skippedFor: [] }));
  expect(await findControl(world, subjects, trialOf(world))).toMatchObject({ file: 'notices' });
  expect(await findControl(world.slice(0, 2), subjects, trialOf(world))).toBeUndefined();
});
