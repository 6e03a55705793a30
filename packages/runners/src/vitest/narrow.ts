// The entry `nx-impact/vitest`.
import { perThread } from '../record';
import { mapConfig } from '../wiring/map-config';
import { enterOldVitest, type ViteConfig } from './task/old-versions';
import { enterProject, type ProjectContext } from './task/new-versions';
import { joinTask } from './task/task';
import { toolWatch } from './task/watch-tools';

interface Plugin {
  readonly name: string;
  config(config: ViteConfig): Promise<void>;
  readonly buildStart: object;
  readonly load: object;
  configureVitest(context: ProjectContext): Promise<void>;
}

/** A Vite plugin that makes Vitest record what its test files do, and leave out those that cannot observe the change. */
export function nxImpact(): Plugin {
  // Vitest may evaluate this module once more for a workspace file, and a task has only one claim and one recording.
  return perThread('vitest-plugin', () => createPlugin)();
}

function createPlugin(): Plugin {
  return {
    name: 'nx-impact',
    async config(config) {
      const task = process.env['VITEST'] ? await joinTask() : undefined;
      if (task) enterOldVitest(config, task);
    },
    buildStart: { order: 'post', sequential: true, handler: toolWatch.onPluginsStarted },
    load: { order: 'pre', handler: toolWatch.onLoad },
    async configureVitest(context) {
      const task = await joinTask();
      if (task) enterProject(context, task);
    },
  };
}

/** Adds `nxImpact()` to a config whose `plugins` are out of reach, such as one that a factory returns. */
export function withNxImpact<Config>(config: Config): Config {
  return mapConfig(config, (own: { plugins?: unknown[] }) => ({
    ...own,
    plugins: [...(own.plugins ?? []), nxImpact()],
  }));
}
