import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Workspace } from '@nx-impact/core/model';
import { commandsOf } from './commands';
import { isInEnvFiles } from './env-mentions';

/**
 * Whether a file of variables that some task loads may set this one. Nx, Node and `dotenv` take a variable from a file
 * only if it is not set, so setting it for a whole command would hide the file's value.
 */
export function isSetByEnvFile(name: string, { root, projects }: Workspace): boolean {
  const read = (path: string) => {
    const file = resolve(root, path);
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : undefined;
  };
  const disk = { files: new Map(), read };
  const named = projects.flatMap((project) =>
    Object.values(project.targets).flatMap((target) => {
      // Other plugins have executors that run commands as Nx's does.
      const executor = target.executor?.endsWith(':run-commands') ? 'nx:run-commands' : target.executor;
      const commands = commandsOf(project, { ...target, executor }, disk);
      const launched = commands.flatMap(({ envLoads = [] }) => envLoads.flatMap(({ files }) => files));
      return [...launched, ...[target.options['envFile'] ?? []].flat().map(String)];
    }),
  );
  return isInEnvFiles(name, { root, projectRoots: projects.map((project) => project.root), named });
}
