// Where it cannot add to a list of inputs, `init` writes a copy, with the selection first. The original may then change.
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration, ProjectConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import { IMPLIED_INPUTS, SELECTION_INPUT, type Inputs } from '../wiring';
import { defaultsKey } from './defaults-key';

/** The inputs that plugins infer, by a project's root and then by the name of a target. */
export type InferredInputs = Record<string, Record<string, Inputs>>;

export interface StaleCopy extends TargetId {
  /** The inputs that the target would have without the copy. */
  readonly original: Inputs;
  /** Those of them that it lacks. Empty if the copy limits the packages that are hashed, as the original does not. */
  readonly missing: Inputs;
}

/** The targets whose copied inputs hash less than the original would. `infer` is called only if there is a copy. */
export async function staleCopies(
  tasks: readonly TargetId[],
  { graph, nxJson }: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration },
  infer: () => Promise<InferredInputs>,
): Promise<StaleCopy[]> {
  const copies = tasks.flatMap(({ project, target }) => {
    const data = graph.nodes[project]?.data;
    const inputs = data?.targets?.[target]?.inputs;
    return data && inputs && isCopy(inputs) ? { project, target, data, inputs } : [];
  });
  if (copies.length === 0) return [];
  const inferred = await infer();

  return copies.flatMap(({ project, target, data, inputs }) => {
    const defaults = defaultInputs(nxJson, data, target);
    const original = defaults && !isCopy(defaults) ? defaults : inferred[data.root]?.[target];
    if (!original) {
      // A target that has come under a copy of another runner's inputs would miss a change to its own runner.
      const isLimited = isDeepStrictEqual(inputs, defaults) && inputs.some(limitsPackages);
      return isLimited ? { project, target, original: IMPLIED_INPUTS, missing: [] } : [];
    }
    const missing = original.filter(
      (input) => input !== '...' && !inputs.some((own) => isDeepStrictEqual(own, input)),
    );
    return missing.length > 0 ? { project, target, original, missing } : [];
  });
}

/** Completes "The inputs that init copied for it …". */
export function describeStale({ missing }: StaleCopy): string {
  const fault = missing.length > 0 ? `lack ${JSON.stringify(missing)}` : "name another runner's packages";
  return `${fault}, so Nx may replay an old pass. Run "nx g nx-impact:init" to renew them.`;
}

function isCopy(inputs: Inputs): boolean {
  return inputs[0] === SELECTION_INPUT;
}

function limitsPackages(input: Inputs[number]): boolean {
  return typeof input === 'object' && 'externalDependencies' in input;
}

function defaultInputs(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  target: string,
): Inputs | undefined {
  return nxJson.targetDefaults?.[defaultsKey(nxJson, project, target)]?.inputs;
}
