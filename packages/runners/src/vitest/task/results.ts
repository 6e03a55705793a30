// How each file ended, by the state of Vitest's main process.
import { resolve } from 'node:path';
import type { FileTrace } from '@nx-impact/core/model';
import type { FileResult } from '../../outcome/outcome';
import type { Notes } from '../worker/notes';
import type { TestFile, TestTask, Vitest } from './running';

export function toResult(file: TestFile): FileResult {
  const { prepareDuration, environmentLoad, setupDuration, collectDuration, result } = file;
  const stages = [prepareDuration, environmentLoad, setupDuration, collectDuration, result?.duration];
  return {
    path: resolve(file.filepath),
    failed: result?.state === 'fail',
    milliseconds: stages.reduce((sum: number, stage) => sum + (stage ?? 0), 0),
  };
}

export function verdictOf(file: TestFile, notes: Notes, vitest: Vitest): FileTrace['result'] {
  const errors = vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : vitest.state.getUnhandledErrors();
  const isBlamed = errors.some((error) => Reflect.get(Object(error), 'VITEST_TEST_PATH') === file.filepath);
  const tasks = withDescendants(file);
  if (isBlamed || tasks.some(({ result }) => result?.state === 'fail')) return 'failed';

  const unrun = tasks.filter(({ result }) => result?.state !== 'pass');
  const isUnfinished = unrun.some(({ mode, result }) => !/^(skip|todo)$/.test(result?.state ?? mode));
  // Vitest marks what a bail or an `only` leaves out just as it marks `test.skip`.
  const isCutShort = unrun.length > 0 && (vitest.isCancelling || notes.mayFocus);
  const wasRetried = tasks.some(({ result }) => result?.retryCount);
  // An error that nothing caught may stem from any file, whichever was running at the time.
  return errors.length > 0 || notes.isPartial || isUnfinished || isCutShort || wasRetried
    ? 'partial'
    : 'passed';
}

function withDescendants(task: TestTask): TestTask[] {
  return [task, ...(task.tasks ?? []).flatMap(withDescendants)];
}
