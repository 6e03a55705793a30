import { delimiter, dirname, join } from 'node:path';
import { bundlePath } from '@nx-impact/core/model';

/** The folder in which pytest finds the plugin by its entry point. */
function pluginFolder(): string {
  return join(dirname(bundlePath('pytest')), 'python');
}

/** The entries of `PYTHONPATH` but the plugin's, which a command inherits if a task has started it. */
export function ownPythonPath(env: NodeJS.ProcessEnv): string[] {
  const entries = env['PYTHONPATH'] ? env['PYTHONPATH'].split(delimiter) : [];
  return entries.filter((path) => path !== pluginFolder());
}

/** The value of `PYTHONPATH` under which pytest finds the plugin, and all that it would find otherwise. */
export function pythonPathWithPlugin(env: NodeJS.ProcessEnv): string {
  return [...ownPythonPath(env), pluginFolder()].join(delimiter);
}
