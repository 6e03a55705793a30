import { configErrors } from '@nx-impact/runners/probe';
import { inertLine } from '../reports/inert';

/** They may hold secrets, so they go to standard error, apart from the report that is saved or pasted. */
export function printConfigErrors(): void {
  for (const { project, target, text } of configErrors())
    console.error(inertLine(`The config of ${project}:${target} threw: ${text}`));
}
