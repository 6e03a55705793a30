import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { attempt, messageOf } from '@nx-impact/core/model';
import { say } from '@nx-impact/runners/narrowing';
import { sealedNames, type TracedTask, tracedTasks, writeSealedNames } from './traces';

/** Turns the traces of a command's tasks into records, and deletes them. It never fails the command. */
export async function sealAfterRun(
  context: PostTasksExecutionContext,
  { isWanted, onDaemon }: { readonly isWanted: boolean; readonly onDaemon: boolean },
): Promise<void> {
  const env = { ...process.env };
  const tasks = attempt(() => tracedTasks(context)) ?? [];
  try {
    if (isWanted && tasks.length > 0) await sealNew(tasks, context, env, onDaemon);
  } catch (error) {
    say(`warning: The tests of this command were not recorded. ${messageOf(error)}`);
  }
  for (const path of tasks.flatMap(({ traces }) => traces)) attempt(() => rmSync(path));
}

async function sealNew(
  all: readonly TracedTask[],
  { workspaceRoot: root, nxJsonConfiguration: nxJson }: PostTasksExecutionContext,
  env: NodeJS.ProcessEnv,
  onDaemon: boolean,
): Promise<void> {
  const sealed = new Set(sealedNames(root));
  const tasks = all
    .map((task) => ({ ...task, traces: task.traces.filter((path) => !sealed.has(basename(path))) }))
    .filter(({ traces }) => traces.length > 0);
  if (tasks.length === 0) return;

  await (await import('../ask-child')).askChild('seal', { root, nxJson, tasks, onDaemon }, env);
  writeSealedNames(root, [...sealed, ...tasks.flatMap(({ traces }) => traces.map((path) => basename(path)))]);
}
