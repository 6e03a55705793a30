import type { PostTasksExecutionContext } from '@nx/devkit';
import type { Plan } from '@nx-impact/runners/narrowing';
import { findingsOf, mendingLines } from './advice';
import { includes } from './task-id';

const PASSED = /^success$|cache/;

/** Why the command must fail, if Nx has left out a task that has a concrete link to the change. */
export function overlookedFailure(
  { required = [], remarks = [] }: Plan,
  results: PostTasksExecutionContext['taskResults'],
): string | undefined {
  const finished = Object.values(results);
  const started = finished.map(({ task }) => task.target);
  // After a failure Nx leaves out tasks that it had meant to start, and the command fails anyway.
  const hasPassed = finished.every(({ status }) => PASSED.test(status));
  const missing = required.filter((task) => !includes(started, task) && (task.isOverlooked || hasPassed));
  if (missing.length === 0) return undefined;
  return [
    'nx-impact: Nx left out tests that depend on the change.',
    '',
    ...findingsOf(missing),
    '',
    ...mendingLines(missing),
    '',
    'Until then, "nx-impact run" runs them.',
    ...remarks,
  ].join('\n');
}
