import type { ExecutorContext, TaskGraph } from '@nx/devkit';

type Executor<Options> = (options: Options, context: ExecutorContext) => Promise<{ success: boolean }>;

type BatchExecutor<Options> = (
  tasks: TaskGraph,
  options: Record<string, Options>,
  overrides: Options,
  context: ExecutorContext,
) => Promise<Record<string, { success: boolean; terminalOutput: string }>>;

/** For an executor that covers the whole workspace: tasks with the same options share one run. */
export function onceForAll<Options>(executor: Executor<Options>): BatchExecutor<Options> {
  return async (_tasks, optionsByTask, _overrides, context) => {
    const verdicts = new Map<string, boolean>();
    const results: Awaited<ReturnType<BatchExecutor<Options>>> = {};
    for (const [id, options] of Object.entries(optionsByTask)) {
      const key = JSON.stringify(options);
      if (!verdicts.has(key)) verdicts.set(key, (await executor(options, context)).success);
      results[id] = { success: verdicts.get(key)!, terminalOutput: '' };
    }
    return results;
  };
}
