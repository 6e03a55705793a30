import { createHash } from 'node:crypto';
import type { NxJsonConfiguration, ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import { MODE_VARIABLE } from '@nx-impact/runners/narrowing';

export type Inputs = NonNullable<TargetConfiguration['inputs']>;

/** The inputs of a target that lists none. */
export const IMPLIED_INPUTS: Inputs = ['default', '^default'];

/** The named input that a cached test target needs among its `inputs`. */
export const SELECTION_INPUT = 'impactSelection';
/** The variable of the projects that have none of their own, and the prefix of all the others. */
export const SELECTION_VARIABLE = 'NX_IMPACT_SELECTION';
/** The definition of the named input in `nx.json`. */
export const SHARED_SELECTION_INPUT: Inputs = [{ env: SELECTION_VARIABLE }, { env: MODE_VARIABLE }];

/** Holds the name of a variable that the plugin could not see, and whose value must therefore be hashed. */
export const UNSEEN_VARIABLE = 'NX_IMPACT_UNSEEN';
// It has no quotes or parentheses, so that every shell reads it alike. `+[]` makes a string, which is never coloured.
export const UNSEEN_COMMAND = `node --no-warnings -p process.env[process.env.${UNSEEN_VARIABLE}]+[]`;

/** With a variable for each project, the selection in one does not spoil cache hits in another. */
export function projectVariable(projectRoot: string): string {
  const digest = createHash('sha256').update(projectRoot).digest('hex');
  return `${SELECTION_VARIABLE}_${digest.slice(0, 10).toUpperCase()}`;
}

/** The definition of the named input that the plugin gives to a project. `paths` are from the workspace root. */
export function projectSelectionInput(projectRoot: string, paths: readonly string[] = []): Inputs {
  return [
    { env: projectVariable(projectRoot) },
    { env: MODE_VARIABLE },
    { runtime: UNSEEN_COMMAND },
    ...paths.map((path) => `{workspaceRoot}/${path}`),
  ];
}

/**
 * Whether Nx's cache tells a narrowed run of a target from a full one, or does not cache the target at all.
 * `project` is the data of a node in the project graph, so plugins and `targetDefaults` have been applied.
 */
export function hasSelectionInput(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  target: string,
): boolean {
  return (
    !isCached(nxJson, project, target) || hashedVariable(ownInputs(nxJson, project, target)) !== undefined
  );
}

export function isCached(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  target: string,
): boolean {
  const listed = ({ options }: { options?: { cacheableOperations?: string[] } }) =>
    options?.cacheableOperations?.includes(target);
  return project.targets?.[target]?.cache ?? Object.values(nxJson.tasksRunnerOptions ?? {}).some(listed);
}

/** The selection's variable among expanded inputs. The mode must be there too, or `off` could replay a narrowed run. */
export function hashedVariable(inputs: Inputs): string | undefined {
  const names = inputs.flatMap((input) => (typeof input === 'object' && 'env' in input ? [input.env] : []));
  return names.includes(MODE_VARIABLE)
    ? names.find((name) => name.startsWith(SELECTION_VARIABLE))
    : undefined;
}

/** A target's inputs, with the named inputs of its own project expanded. */
export function ownInputs(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  target: string,
): Inputs {
  return expandInputs(nxJson, project, project.targets?.[target]?.inputs ?? ['default']);
}

export function expandInputs(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  inputs: Inputs,
): Inputs {
  const named = new Map(Object.entries({ ...nxJson.namedInputs, ...project.namedInputs }));
  const expand = (input: Inputs[number]): Inputs => {
    const name = typeof input === 'string' ? input : ownName(input);
    const definition = name === undefined ? undefined : named.get(name);
    if (name === undefined || !definition) return [input];
    // Each name is expanded once, so a loop of names ends.
    named.delete(name);
    return definition.flatMap(expand);
  };
  return inputs.flatMap(expand);
}

function ownName(input: Exclude<Inputs[number], string>): string | undefined {
  if (!('input' in input) || ('dependencies' in input && input.dependencies)) return undefined;
  return 'projects' in input && input.projects !== 'self' ? undefined : input.input;
}
