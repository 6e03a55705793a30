import { relative, resolve, sep } from 'node:path';
import { anyGlob } from '@nx-impact/core/globs';
import type { Vitest } from './running';

/** Whether the file at an absolute path is type-checked and never run. */
export function isOnlyTypeTest({ projects }: Vitest, path: string): boolean {
  const matches = (globs: readonly string[], folder: string) =>
    [path, relative(resolve(folder), path)].some((name) =>
      anyGlob(globs, { dot: true })(name.replaceAll(sep, '/')),
    );
  const configs = projects.map(({ config }) => config);
  return (
    configs.some(
      ({ typecheck, dir, root }) => typecheck.enabled && matches(typecheck.include, dir || root),
    ) &&
    !configs.some(({ include, includeSource = [], dir, root }) =>
      matches([...include, ...includeSource], dir || root),
    )
  );
}
