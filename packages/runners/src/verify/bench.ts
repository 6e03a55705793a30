import { posix } from 'node:path';
import type { NarrowableTarget, Snapshot, Workspace } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { effectiveOptions } from '../command/options';
import { taskEnv } from '../probe/task-env';
import type { Bench } from './verifier';

/** Whether a harness can run within a target. End-to-end tests reach their subject only from outside. */
export function canHost({ runner, suites }: NarrowableTarget): boolean {
  return ['jest', 'vitest', 'pytest'].includes(runner) && !suites.some((suite) => suite.endToEnd);
}

/** How a target starts its runner. `near` is a test of it, or else a file that it should be able to load. */
export function benchOf(
  tested: NarrowableTarget,
  near: string,
  workspace: Workspace,
  workingTree: Snapshot,
): Bench | undefined {
  const project = workspace.projects.find(({ name }) => name === tested.project);
  const target = project?.targets[tested.target];
  if (!project || !target) return undefined;
  const suite = tested.suites.find(({ tests }) => tests.includes(near)) ?? tested.suites[0];
  const runnable = suite?.tests.filter((test) => !suite.modules?.typeTests.includes(test)) ?? [];
  const invented = posix.join(posix.dirname(near), `nx-impact.spec${posix.extname(near)}`);
  const sampleTest = runnable.includes(near) ? near : (runnable[0] ?? invented);

  // An executor that only activates an environment holds a command too.
  const plain = tested.runner === 'pytest' ? { ...target, executor: 'nx:run-commands' } : target;
  const commands = commandsOf(project, plain, workingTree);
  const starts = commands.filter(({ program }) => program === tested.runner || tested.runner === 'pytest');
  const command = starts.find(({ cwd }) => cwd === suite?.cwd) ?? starts[0];
  const options = effectiveOptions(target);
  const words = command && (tested.runner === 'pytest' ? [command.program, ...command.args] : command.args);
  const request = {
    project: project.name,
    target: tested.target,
    configuration: target.defaultConfiguration,
    projectRoot: project.root,
    sourceRoots: [],
    envFile: typeof options['envFile'] === 'string' ? options['envFile'] : undefined,
    cwd: command?.cwd ?? '.',
    env: command?.env ?? {},
    start: words ? { args: words } : { options },
  };
  return { runner: tested.runner, request, sampleTest };
}

/** The variables that Nx would give the target, with those of its `.env` files. */
export function variablesOf({ request }: Bench, root: string): NodeJS.ProcessEnv {
  return taskEnv(request, root);
}
