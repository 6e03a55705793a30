import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@nx-impact/testing/repository';
import { findTask } from './claim';
import type { Plan } from './plan';

const root = scratchFolder();
const input = { name: 'NX_IMPACT_SELECTION_A', value: 'digest' };
const task = { project: 'lib', target: 'test', selected: ['a'], skipped: ['b'], input };

function modeFor(env: NodeJS.ProcessEnv, plan: Partial<Plan> | string = {}) {
  const path = join(root, 'plan.json');
  const whole = { root, mode: 'narrow', assumes: {}, warnings: [], tasks: [task] };
  writeFileSync(path, typeof plan === 'string' ? plan : JSON.stringify({ ...whole, ...plan }));
  return findTask({
    NX_IMPACT_PLAN: path,
    NX_WORKSPACE_ROOT: root,
    NX_TASK_TARGET_PROJECT: 'lib',
    NX_TASK_TARGET_TARGET: 'test',
    [input.name]: input.value,
    ...env,
  })?.mode;
}

test('the task that the plan was made for is narrowed', () => {
  expect(modeFor({})).toBe('narrow');
});

test.each([
  ['another project', { NX_TASK_TARGET_PROJECT: 'app' }],
  ['another target with the same config', { NX_TASK_TARGET_TARGET: 'coverage' }],
  ['another workspace', { NX_WORKSPACE_ROOT: scratchFolder() }],
  ['a runner outside Nx', { NX_TASK_TARGET_PROJECT: undefined, NX_WORKSPACE_ROOT: undefined }],
  ['a plan that is gone', { NX_IMPACT_PLAN: join(root, 'gone.json') }],
  ['NX_IMPACT=off', { NX_IMPACT: 'off' }],
])('%s skips nothing, and says nothing', (_, env) => {
  expect(modeFor(env)).toBeUndefined();
});

test('a truncated plan skips nothing', () => {
  expect(modeFor({}, '{"root":')).toBeUndefined();
});

test.each([
  ['another configuration', { NX_TASK_TARGET_CONFIGURATION: 'ci' }, {}],
  ['a digest that Nx did not hash', { [input.name]: '' }, {}],
  ['a base that the daemon did not see', { NX_BASE: 'v1' }, { assumes: { NX_BASE: '' } }],
  ['a base that only the daemon still has', {}, { assumes: { NX_BASE: 'v1' } }],
  ['a head that only the daemon still has', {}, { assumes: { NX_HEAD: 'v1' } }],
  ['a misspelt mode', { NX_IMPACT: 'false' }, {}],
  ['a failed analysis', {}, { refusal: 'the analysis failed', tasks: [] }],
])('%s runs everything, with a reason', (_, env, plan) => {
  expect(modeFor(env, plan)).toBe('refused');
});

test('the shell, not the daemon, decides whether a full run is shadowed', () => {
  expect(modeFor({ NX_IMPACT: 'shadow', [input.name]: '' }, { mode: 'none' })).toBe('shadow');
  expect(modeFor({}, { mode: 'none' })).toBeUndefined();
});
