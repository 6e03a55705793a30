import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';

type Inputs = NonNullable<TargetConfiguration['inputs']>;
export type NamedInputs = Readonly<Record<string, Inputs>>;

const WORKSPACE_PREFIX = '{workspaceRoot}/';
const DEFAULT_INPUTS = ['default', '^default'];

/**
 * The workspace-level globs among a target's inputs. Negations are left out, which can only widen.
 * `dependencies` stands for the projects whose named inputs a `^name` brings in.
 */
export function workspaceInputs(
  inputs: Inputs | undefined,
  project: ProjectConfiguration,
  dependencies: readonly ProjectConfiguration[],
  shared: NamedInputs,
): string[] {
  const globs = new Set<string>();
  const expanded = new Set<string>();

  function addNamed(name: string, owner: ProjectConfiguration) {
    const key = `${owner.root}\0${name}`;
    if (expanded.has(key)) return;
    expanded.add(key);
    for (const input of owner.namedInputs?.[name] ?? shared[name] ?? []) add(input, owner);
  }

  function add(input: Inputs[number], owner: ProjectConfiguration) {
    const text = textOf(input);
    if (text === undefined) return;
    if (text.startsWith('^')) {
      for (const dependency of dependencies) add(text.slice(1), dependency);
    } else if (text.startsWith(WORKSPACE_PREFIX)) {
      const glob = text.slice(WORKSPACE_PREFIX.length);
      globs.add(glob.replaceAll('{projectRoot}', owner.root).replaceAll('{projectName}', owner.name ?? ''));
    } else {
      addNamed(text, owner);
    }
  }

  for (const input of inputs ?? DEFAULT_INPUTS) add(input, project);
  return [...globs].sort();
}

/** The short form of an input that names files or a named input. */
function textOf(input: Inputs[number]): string | undefined {
  if (typeof input === 'string') return input;
  const fields: Record<string, unknown> = { ...input };
  const text = fields['input'] ?? fields['fileset'] ?? fields['json'];
  if (typeof text !== 'string') return undefined;
  return fields['dependencies'] || fields['projects'] === 'dependencies' ? `^${text}` : text;
}
