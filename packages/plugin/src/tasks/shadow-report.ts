import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { writeCacheFile } from '@nx-impact/core/cache/write';
import { say } from '@nx-impact/runners/narrowing/announce';
import { describeShadow, RECORD_SUFFIX, type ShadowRecord } from '@nx-impact/runners/narrowing/shadow-record';

/** Sums up what the tasks of a command recorded in shadow mode, and keeps it for CI to collect. */
export function reportShadow(folder: string, { workspaceRoot }: PostTasksExecutionContext): void {
  const idOf = ({ project, target }: ShadowRecord) => `${project}:${target}`;
  const tasks = readdirSync(folder)
    .filter((name) => name.endsWith(RECORD_SUFFIX))
    .map((name): ShadowRecord => JSON.parse(readFileSync(join(folder, name), 'utf8')))
    .sort((a, b) => (idOf(a) < idOf(b) ? -1 : 1));
  if (tasks.length === 0) return;

  const sum = (figure: (task: ShadowRecord) => number) =>
    tasks.reduce((total, task) => total + figure(task), 0);
  const total = {
    files: sum(({ files }) => files),
    skippable: tasks.flatMap(({ skippable }) => skippable),
    milliseconds: sum(({ milliseconds }) => milliseconds),
    skippableMilliseconds: sum(({ skippableMilliseconds }) => skippableMilliseconds),
    missed: tasks.flatMap(({ missed }) => missed),
  };
  const report = JSON.stringify({ schemaVersion: 1, ...total, tasks }, null, 2);
  const kept = writeCacheFile(workspaceRoot, 'shadow.json', `${report}\n`) ? ' (.nx/impact/shadow.json)' : '';
  say(`shadow report over ${tasks.length} task${tasks.length === 1 ? '' : 's'}${kept}:`);
  for (const line of describeShadow(total)) say(line);
}
