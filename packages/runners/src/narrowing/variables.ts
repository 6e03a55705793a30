import type { TargetSelection, Workspace } from '@nx-impact/core/model';
import { runners } from '../registry';

/** What to add to `env` so that the runners of these targets read the plan. */
export function planVariables(
  targets: readonly Pick<TargetSelection, 'runner'>[],
  env: NodeJS.ProcessEnv,
  workspace: Workspace,
): Record<string, string> {
  const used = runners.filter(({ name }) => targets.some(({ runner }) => runner === name));
  return Object.assign({}, ...used.map((runner) => runner.planVariables?.(env, workspace)));
}
