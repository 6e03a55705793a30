import type { PostTasksExecutionContext } from '@nx/devkit';
import { writeCacheFile } from '@nx-impact/core/cache';
import { say } from '@nx-impact/runners/narrowing';
import { describeShadow, readOutcomes, shadowFigures } from '@nx-impact/runners/outcome';

/** Sums up what the tasks of a command reported in shadow mode, and keeps it for CI to collect. */
export function reportShadow(folder: string, { workspaceRoot }: PostTasksExecutionContext): void {
  const outcomes = readOutcomes(folder);
  if (outcomes.length === 0) return;

  const total = shadowFigures(outcomes.flatMap(({ files }) => files));
  const tasks = outcomes.map(({ project, target, files }) => ({ project, target, ...shadowFigures(files) }));
  const report = JSON.stringify({ schemaVersion: 1, ...total, tasks }, null, 2);
  const kept = writeCacheFile(workspaceRoot, 'shadow.json', `${report}\n`) ? ' (.nx/impact/shadow.json)' : '';
  say(`shadow report over ${tasks.length} task${tasks.length === 1 ? '' : 's'}${kept}:`);
  for (const line of describeShadow(total)) say(line);
}
