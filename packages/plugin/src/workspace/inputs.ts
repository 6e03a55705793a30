import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';

type Inputs = NonNullable<TargetConfiguration['inputs']>;
export type NamedInputs = Readonly<Record<string, Inputs>>;

const IN_WORKSPACE = /^(!?)\{workspaceRoot\}\//;
const DEFAULT_INPUTS = ['default', '^default'];

/**
 * The workspace-level globs among a target's inputs.
 * `dependencies` stands for the projects whose named inputs a `^name` brings in.
 */
export function workspaceInputs(
  inputs: Inputs | undefined,
  project: ProjectConfiguration,
  dependencies: readonly ProjectConfiguration[],
  shared: NamedInputs,
): string[] {
  function globsOf(text: string, owner: ProjectConfiguration, expanding: readonly string[]): string[] {
    if (IN_WORKSPACE.test(text)) {
      const glob = text.replace(IN_WORKSPACE, '$1');
      return [glob.replaceAll('{projectRoot}', owner.root).replaceAll('{projectName}', owner.name ?? '')];
    }
    if (expanding.includes(text)) return [];
    const definition = owner.namedInputs?.[text] ?? shared[text] ?? [];
    return definition
      .flatMap((input) => textOf(input, owner !== project))
      .flatMap((inner) => globsOf(inner, owner, [...expanding, text]));
  }

  const texts = (inputs ?? DEFAULT_INPUTS).flatMap((input) => textOf(input, false));
  const own = texts.filter((text) => !text.startsWith('^')).flatMap((text) => globsOf(text, project, []));
  const inherited = texts
    .filter((text) => text.startsWith('^'))
    .flatMap((text) => dependencies.map((dependency) => globsOf(text.slice(1), dependency, [])));
  // Nx hashes each of these lists apart, so a path is left out only if all that could bring it in exclude it.
  const lists = [own, ...inherited].filter((globs) => globs.some((glob) => !glob.startsWith('!')));
  const holds = (glob: string): boolean =>
    !glob.startsWith('!') || lists.every((globs) => globs.includes(glob));
  return [...new Set(lists.flat())].filter(holds).sort();
}

/** The short form of an input that names files or a named input, of this project or of its dependencies. */
function textOf(input: Inputs[number], isInherited: boolean): string[] {
  if (typeof input === 'string') return [input];
  const { projects, dependencies, ...fields }: Record<string, unknown> = { ...input };
  // A project's own JSON inputs are compared field by field, elsewhere.
  const text = fields['input'] ?? fields['fileset'] ?? (isInherited ? fields['json'] : undefined);
  if (typeof text !== 'string') return [];
  if (projects === 'dependencies' || (dependencies && !projects)) return [`^${text}`];
  return projects && projects !== 'self' ? [] : [text];
}
