import { relative, resolve, sep } from 'node:path';
import { anyGlob } from '@nx-impact/core/globs';
import type { Vitest } from './running';

/** The result tells whether a file, named from the workspace root, is only type-checked and never run. */
export function typeTestMatcher({ projects }: Vitest, root: string): (file: string) => boolean {
  const matches = (globs: readonly string[], folder: string, file: string) => {
    const path = resolve(root, file);
    const names = [path, relative(resolve(folder), path)];
    return names.some((name) => anyGlob(globs, { dot: true })(name.replaceAll(sep, '/')));
  };
  const configs = projects.map(({ config }) => ({ ...config, folder: config.dir || config.root }));
  return (file) =>
    configs.some(({ typecheck, folder }) => typecheck.enabled && matches(typecheck.include, folder, file)) &&
    !configs.some(({ include, includeSource = [], folder }) =>
      matches([...include, ...includeSource], folder, file),
    );
}
