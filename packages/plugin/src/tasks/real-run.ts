// What a run that really happens asks of the analysis, beyond what `select` does.
import type { ChangeRange, Project, TargetId, Workspace } from '@nx-impact/core/model';
import { mergeBase } from '@nx-impact/core/snapshot';
import { judgeForwarded } from '@nx-impact/runners/narrowing';
import type { NxArguments } from './arguments';

export function usesBase({ files, uncommitted, untracked }: ChangeRange): boolean {
  return !files && !uncommitted && !untracked;
}

export function headOf(range: ChangeRange): string | undefined {
  return (usesBase(range) && (range.head ?? process.env['NX_HEAD'])) || undefined;
}

/** Tests run on the working tree, whatever the head is. So the head decides only where the change starts. */
export async function rangeOfRun(range: ChangeRange, { root, defaultBase }: Workspace): Promise<ChangeRange> {
  // Nx picks projects by half of what is uncommitted, but their tests run on all of it.
  if (!range.files && !usesBase(range)) return { base: 'HEAD', head: '' };
  const head = headOf(range);
  if (!head) return range;
  return { base: await mergeBase(root, range.base || process.env['NX_BASE'] || defaultBase, head), head: '' };
}

/** Why the selection says nothing about a run with these arguments. */
export function doubtAbout(args: NxArguments): string | undefined {
  if (args.stdin) return 'a plugin cannot read the files given with --stdin; pass them with --files';
  const { doubtful } = judgeForwarded(args.forwarded);
  return doubtful && `the argument ${doubtful} may change what the tests do; move it into a configuration`;
}

/** Like Nx, a target that lacks the configuration keeps its default one. */
export function withConfiguration(workspace: Workspace, configuration: string | undefined): Workspace {
  return configuration ? withConfigurations(workspace, () => configuration) : workspace;
}

export function withConfigurations(
  workspace: Workspace,
  configurationOf: (task: TargetId) => string | undefined,
): Workspace {
  const configure = (project: Project): Project => {
    const targets = Object.entries(project.targets).map(([name, target]) => {
      const configuration = configurationOf({ project: project.name, target: name });
      const hasIt = configuration !== undefined && target.configurations[configuration];
      return [name, hasIt ? { ...target, defaultConfiguration: configuration } : target];
    });
    return { ...project, targets: Object.fromEntries(targets) };
  };
  return {
    ...workspace,
    projects: workspace.projects.map(configure),
    unconfiguredProjects: workspace.projects,
  };
}
