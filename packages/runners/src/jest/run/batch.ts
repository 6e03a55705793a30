// In Nx's batch mode one Jest runs the projects of many tasks, from the workspace's root config. No variable names them.
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '@jest/types';
import { attempt, type TargetId } from '@nx-impact/core/model';
import { findTask, type Claim } from '../../narrowing/claim';
import { argumentsThatMatter } from '../../narrowing/forwarded-flags';
import { EXECUTORS } from '../entries';

type Options = Readonly<Record<string, unknown>>;

interface NxTarget {
  readonly executor?: string;
  readonly options?: Options;
  readonly configurations?: Readonly<Record<string, Options>>;
}

interface NxGraph {
  readonly nodes: Readonly<
    Record<string, { readonly data: { readonly targets?: Record<string, NxTarget> } }>
  >;
}

export function isBatch(): boolean {
  return /[\\/]batch[\\/]run-batch\.js$/.test(require.main?.filename ?? '');
}

/** The result gives the target that one of Jest's projects stands for, if it runs here just as it would alone. */
export function batchedTargetFinder(root: string): (config: Config.ProjectConfig) => TargetId | undefined {
  const folder = resolve(root, process.env['NX_WORKSPACE_DATA_DIRECTORY'] ?? '.nx/workspace-data');
  const graph = attempt((): NxGraph => JSON.parse(readFileSync(join(folder, 'project-graph.json'), 'utf8')));
  const targets = Object.entries(graph?.nodes ?? {}).flatMap(([project, { data }]) =>
    Object.entries(data.targets ?? {})
      .filter(([, { executor = '' }]) => EXECUTORS.includes(executor))
      .map(([target, definition]) => ({ id: { project, target }, definition })),
  );
  return ({ rootDir }) => {
    const [only, ...rivals] = targets.filter(
      ({ definition }) => dirname(resolve(root, String(definition.options?.['jestConfig']))) === rootDir,
    );
    return only && rivals.length === 0 && isSameAlone(only.definition) ? only.id : undefined;
  };
}

/** A batch passes over the options of its targets. */
function isSameAlone({ options = {}, configurations = {} }: NxTarget): boolean {
  const own = Object.keys(options).filter((name) => name !== 'jestConfig');
  const names = [...own, ...Object.values(configurations).flatMap(Object.keys)];
  return argumentsThatMatter(names.map((name) => `--${name}=true`))?.length === 0;
}

/** No configuration applies in a batch, so the task has whichever the plan was made for. */
export function claimInBatch({ project, target }: TargetId): Claim | undefined {
  const env = { ...process.env, NX_TASK_TARGET_PROJECT: project, NX_TASK_TARGET_TARGET: target };
  const configuration = findTask(env)?.task.configuration;
  return findTask({ ...env, NX_TASK_TARGET_CONFIGURATION: configuration });
}
