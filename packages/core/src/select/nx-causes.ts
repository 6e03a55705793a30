import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Untracked } from '../generated/untracked';
import type { Difference } from '../model/packages';
import type { Reason, ReasonKind } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { Suite } from '../model/test-target';
import type { Project, Workspace } from '../model/workspace';
import { regenerating } from './outputs';
import { pluginChanges } from './plugins';
import type { ProjectGraph } from './project-graph';
import { ChangedInputs } from './task-inputs';

/** Why every test of a target has to run. A target that cannot be narrowed has no suites. */
export type TargetCause = (project: Project, target: string, suites?: readonly Suite[]) => Reason | undefined;

/** What a target depends on by Nx's word: its inputs, the tasks that run before it, and the plugins that define it. */
export async function nxCauses(
  comparison: Comparison,
  workspace: Workspace,
  projects: ProjectGraph,
  { locked, tasks, outputs }: Untracked,
): Promise<TargetCause> {
  const inputs = new ChangedInputs(comparison, projects, locked);
  const pluginChangeOf = await pluginChanges(comparison, workspace, projects, locked);
  const because = (kind: ReasonKind, message: string, step: Difference): Reason => ({
    kind,
    message,
    chain: [step],
  });

  return (project, name, suites = []) => {
    const target = project.targets[name];
    if (!target) return undefined;
    const [file] = inputs.beyondImports(project, target);
    if (file) return because('declared', `has ${file} among its target's inputs`, { file, note: 'changed' });
    const upgrade = inputs.upgrade(project, target);
    if (upgrade) return because('package', "has a changed package among its target's inputs", upgrade);
    const plugin = pluginChangeOf(project);
    if (plugin)
      return because('runner-config', 'has a target that an Nx plugin may define differently', plugin);

    // Only the selector for modules follows code to the generated files that it loads or reads.
    const followsOutputs = suites.length > 0 && suites.every(({ modules }) => modules);
    const prerequisite = tasks
      .before(project, name)
      .find(({ isTraceable, isBuild }) => !isTraceable || (!followsOutputs && !isBuild));
    if (prerequisite)
      return because(
        'declared',
        `runs after ${prerequisite.id}, which may now do something else`,
        prerequisite.cause,
      );

    const runnerFiles = suites.flatMap((suite) => [
      ...suite.configFiles,
      ...suite.setupFiles,
      ...suite.toolModules,
    ]);
    for (const path of outputs.length > 0 ? runnerFiles : []) {
      const cause = isGenerated(path, comparison) && regenerating(outputs, path);
      if (cause) return because('runner-config', `runs under the generated ${path}`, cause);
    }
    return undefined;
  };
}

/** A runner also looks for files that do not exist, and lists folders. */
function isGenerated(path: string, { head }: Comparison): boolean {
  return (
    !head.files.has(path) && statSync(join(head.root, path), { throwIfNoEntry: false })?.isFile() === true
  );
}
