import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import {
  attempt,
  digestOf,
  memoise,
  memoiseByValue,
  once,
  type Snapshot,
  type TargetId,
  type TaskConditions,
  type Workspace,
} from '@nx-impact/core/model';
import { digestOfSecret, isSetByNx } from '@nx-impact/core/trace';
import { inheritanceOf } from '@nx-impact/runners/narrowing';
import { readEnvFile, WORKSPACE_ENV_FILES } from '@nx-impact/runners/probe';
import { taskName } from '../tasks/task-id';

export interface Conditions extends TaskConditions {
  /** The variables whose values are part of the key. */
  readonly keyedVariables: readonly string[];
}

const RUNTIME_TIMEOUT_MILLISECONDS = 60_000;

/**
 * The conditions under which each task would run. The seal and every selection ask here, so that their keys agree.
 * `workspace` has the configuration of the run as each target's default. `argumentsOf` gives those that matter.
 */
export function conditionsFinder(
  workspace: Workspace,
  workingTree: Snapshot,
  argumentsOf: (task: TargetId) => readonly string[] = () => [],
): (task: TargetId) => Conditions {
  const { root } = workspace;
  const projects = new Map(workspace.projects.map((project) => [project.name, project]));
  const outputOf = memoise((command: string) => runtimeOutput(command, root));

  const conditionsOf = memoiseByValue((id: TargetId): Conditions => {
    const project = projects.get(id.project);
    const target = project?.targets[id.target];
    if (!project || !target) throw new Error(`The workspace has no task ${taskName(id)}.`);
    const { environment, envFiles } = inheritanceOf({ id, project, target }, workingTree);
    const { variables: inputs = [], commands = [] } = target.inputs ?? {};
    const variables = inputs.filter((name) => !isSetByNx(name));
    // Git ignores most of these files, so nothing else would notice an edit.
    const contents = envFiles.flatMap((file) => {
      const text = attempt(() => readFileSync(resolve(root, file), 'utf8'));
      return text === undefined ? [] : { file, text };
    });
    const inputsPrint = (): string | undefined => {
      const values = [variables.map((name) => [name, environment[name]]), commands.map(outputOf)];
      return variables.length + commands.length > 0 ? digestOfSecret(root, 'inputs', values) : undefined;
    };
    // These digests are slow by design, and most targets are never asked for their key.
    const keyOf = once(() =>
      digestOf([
        target.defaultConfiguration,
        argumentsOf(id),
        contents.map(({ file, text }) => [
          file,
          workingTree.files.has(file) ? text : digestOfSecret(root, file, text),
        ]),
        inputsPrint(),
      ]),
    );
    const loaded = contents.flatMap(({ file }) => Object.keys(readEnvFile(resolve(root, file))));
    return {
      get key() {
        return keyOf();
      },
      environment,
      keyedVariables: [...variables, ...loaded],
    };
  });
  return ({ project, target }) => conditionsOf({ project, target });
}

/** A `runtime` input is a line for the shell, which Nx runs in just this way. */
function runtimeOutput(command: string, cwd: string): readonly unknown[] {
  // In Nx's process these are there already, and its hook must get the same answer as a command of this package.
  const loaded = WORKSPACE_ENV_FILES.toReversed().map((file) => readEnvFile(resolve(cwd, file)));
  const path = [resolve(cwd, 'node_modules', '.bin'), process.env['PATH']].join(delimiter);
  const { status, stdout, stderr } = spawnSync(command, {
    cwd,
    env: { ...Object.assign({}, ...loaded), ...process.env, PATH: path },
    shell: true,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: RUNTIME_TIMEOUT_MILLISECONDS,
    windowsHide: true,
  });
  return [status, stdout, stderr];
}
