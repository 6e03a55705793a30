// Where it cannot add to a list of inputs or outputs, `init` writes a copy, with its own entry first. The original may
// then change.
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration, ProjectConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import { isTraceOutput, LONE_TRACE_OUTPUT, portableOutput, traceOutput } from '../trace-outputs';
import { IMPLIED_INPUTS, SELECTION_INPUT, type Inputs } from '../wiring';
import { defaultsKey } from './defaults-key';

interface Lists {
  readonly inputs?: Inputs | undefined;
  readonly outputs?: readonly string[] | undefined;
}

/** The lists that plugins infer, by a project's root and then by the name of a target. */
export type InferredInputs = Record<string, Record<string, Lists>>;

export interface StaleCopy extends TargetId {
  readonly field: keyof Lists;
  /** The copy as it would be made now. */
  readonly renewed: Inputs;
  /** The entries that it lacks. Empty if the copy limits the packages that are hashed, as the original does not. */
  readonly missing: Inputs;
}

interface Sources {
  readonly project: ProjectConfiguration;
  readonly effective: Lists;
  readonly defaults: Lists;
  readonly inferred: Lists;
}

/** The copies that hash or cache less than their originals would. `infer` is called only if there is a copy. */
export async function staleCopies(
  tasks: readonly TargetId[],
  { graph, nxJson }: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration },
  infer: () => Promise<InferredInputs>,
): Promise<StaleCopy[]> {
  const copies = tasks.flatMap(({ project, target }) => {
    const data = graph.nodes[project]?.data;
    const effective = data?.targets?.[target] ?? {};
    const hasCopy = isCopy(effective.inputs) || isCopy(effective.outputs);
    return data && hasCopy ? { id: { project, target }, data, effective } : [];
  });
  if (copies.length === 0) return [];
  const inferred = await infer();

  return copies.flatMap(({ id, data, effective }) => {
    const sources = {
      project: data,
      effective,
      defaults: nxJson.targetDefaults?.[defaultsKey(nxJson, data, id.target)] ?? {},
      inferred: inferred[data.root]?.[id.target] ?? {},
    };
    return [...staleInputs(id, sources), ...staleOutputs(id, sources)];
  });
}

function staleInputs(id: TargetId, { effective: { inputs = [] }, defaults, inferred }: Sources): StaleCopy[] {
  if (!isCopy(inputs)) return [];
  const stale = (original: Inputs, missing: Inputs): StaleCopy[] => [
    { ...id, field: 'inputs', renewed: [SELECTION_INPUT, ...original], missing },
  ];
  const original = defaults.inputs && !isCopy(defaults.inputs) ? defaults.inputs : inferred.inputs;
  if (!original) {
    // A target that has come under a copy of another runner's inputs would miss a change to its own runner.
    const isLimited = isDeepStrictEqual(inputs, defaults.inputs) && inputs.some(limitsPackages);
    return isLimited ? stale(IMPLIED_INPUTS, []) : [];
  }
  const missing = original.filter(
    (input) => input !== '...' && !inputs.some((own) => isDeepStrictEqual(own, input)),
  );
  return missing.length > 0 ? stale(original, missing) : [];
}

function staleOutputs(id: TargetId, { project, effective, defaults, inferred }: Sources): StaleCopy[] {
  if (!isCopy(effective.outputs)) return [];
  const portable = (outputs: readonly string[] = []) =>
    outputs
      .filter((output) => output !== '...' && !isTraceOutput(output))
      .map((output) => portableOutput(output, project));
  const original = portable(
    defaults.outputs && !isCopy(defaults.outputs) ? defaults.outputs : inferred.outputs,
  );
  const copied = portable(effective.outputs);
  const missing = original.filter((output) => !copied.includes(output));
  const renewed = [traceOutput(id.target), ...original];
  return missing.length > 0 ? [{ ...id, field: 'outputs', renewed, missing }] : [];
}

/** Completes "The inputs that init copied for it …", or the outputs. */
export function describeStale({ field, missing }: StaleCopy): string {
  const fault = missing.length > 0 ? `lack ${JSON.stringify(missing)}` : "name another runner's packages";
  const harm = field === 'inputs' ? 'Nx may replay an old pass' : "Nx's cache does not keep that";
  return `${fault}, so ${harm}. Run "nx g nx-impact:init" to renew them.`;
}

function isCopy([first]: readonly unknown[] = []): boolean {
  return first === SELECTION_INPUT || (isTraceOutput(first) && first !== LONE_TRACE_OUTPUT);
}

function limitsPackages(input: Inputs[number]): boolean {
  return typeof input === 'object' && 'externalDependencies' in input;
}
