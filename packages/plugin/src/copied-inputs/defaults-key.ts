import type { NxJsonConfiguration, ProjectConfiguration } from '@nx/devkit';
import { anyGlob } from '@nx-impact/core/globs';

/** The one key of `targetDefaults` that Nx applies to a target, or the key to create. */
export function defaultsKey(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  target: string,
): string {
  const keys = Object.keys(nxJson.targetDefaults ?? {});
  const executor = project.targets?.[target]?.executor;
  const globs = keys.filter((key) => anyGlob([key])(target)).sort((a, b) => b.length - a.length);
  return [executor, target].find((key) => key !== undefined && keys.includes(key)) ?? globs[0] ?? target;
}
