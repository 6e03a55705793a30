import { posix } from 'node:path';
import type { ProjectConfiguration, ProjectGraph, TargetConfiguration } from '@nx/devkit';
import type { InputSet, TaskDependency, TaskInputs } from '@nx-impact/core/model';
import { isTraceOutput } from '../trace-outputs';
import type { NamedInputs } from './inputs';

/** Every form of input from Nx 22 to 24, as one shape. */
interface Input {
  readonly input?: string;
  readonly fileset?: string;
  readonly json?: string;
  readonly fields?: readonly string[];
  readonly excludeFields?: readonly string[];
  readonly env?: string;
  readonly runtime?: string;
  readonly externalDependencies?: readonly string[];
  readonly projects?: string | readonly string[];
  readonly dependencies?: boolean;
}

export interface InputContext {
  readonly graph: ProjectGraph;
  readonly namedInputs: NamedInputs;
  /** Nx's own reading of names, globs and tags. */
  projectsMatching(patterns: readonly string[]): readonly string[];
  configurationOf(name: string): ProjectConfiguration;
}

const DEFAULT_INPUTS = ['default', '^default'];
const WHOLE_PROJECT = '{projectRoot}/**/*';
const IN_PROJECT = /^(!?)\{projectRoot\}\/(?!\.\.\/)/;

export function taskInputs(
  target: TargetConfiguration,
  project: ProjectConfiguration,
  context: InputContext,
): TaskInputs {
  const inputs = inputsOf(target);
  const own = inputs
    .filter((input) => !input.dependencies && !input.projects)
    .flatMap((input) => expand(input, project, context));
  const ofNamedProjects = inputs.flatMap((input) =>
    projectsNamedBy(input, context).map((name) => {
      const owner = context.configurationOf(name);
      return { owner, expanded: expand({ input: input.input }, owner, context) };
    }),
  );
  // `{projectRoot}/../other` leads out of the project.
  const escaping = own.filter(({ fileset }) => fileset?.startsWith('{projectRoot}/../'));
  const sets = [
    ...ofNamedProjects.map(({ owner, expanded }) => ({ globs: globsOf(expanded, owner) })),
    { globs: globsOf(escaping, project) },
    ...[{ owner: project, expanded: own }, ...ofNamedProjects].flatMap(({ owner, expanded }) =>
      expanded.flatMap((input) => otherSetsOf(input, owner)),
    ),
    { globs: executorGlobs(target, context) },
  ];
  // Each dependency reads `^name` for itself, but nearly always with the definition that all projects share.
  const inherited = dependencyKeys(target).flatMap((key) => expand(parseInput(key), project, context));
  const all = [...own, ...inherited, ...ofNamedProjects.flatMap(({ expanded }) => expanded)];
  return {
    variables: [...new Set(all.flatMap(({ env }) => env ?? []))],
    commands: [...new Set(all.flatMap(({ runtime }) => runtime ?? []))],
    own: projectGlobsOf(own),
    ofDependencies: dependencyKeys(target),
    elsewhere: sets.filter(({ globs }) => globs.length > 0),
    packages: [...own, ...ofNamedProjects.flatMap(({ expanded }) => expanded)]
      .flatMap(({ externalDependencies }) => externalDependencies ?? [])
      .map((name) => name.replace(/^npm:/, '')),
  };
}

/** What follows each `^` among a target's inputs. */
export function dependencyKeys(target: TargetConfiguration): string[] {
  const inherited = inputsOf(target).filter((input) => input.dependencies && !input.projects);
  return inherited.flatMap(({ input, fileset }) => input ?? fileset ?? []);
}

/** The globs, from a project's root, that a dependent's `^key` takes of it. */
export function filesetOf(key: string, project: ProjectConfiguration, context: InputContext): string[] {
  return projectGlobsOf(expand(parseInput(key), project, context));
}

/** Nx has filled in the placeholders of options, but not those of outputs. */
export function outputsOf(
  { outputs, options = {}, configurations = {} }: TargetConfiguration,
  project: ProjectConfiguration,
): string[] {
  const variants: Record<string, unknown>[] = [
    options,
    ...Object.values(configurations).map((each) => ({ ...options, ...each })),
  ];
  const listed = outputs?.filter((output) => !isTraceOutput(output)) ?? ['{options.outputPath}'];
  const paths = listed.flatMap((output) =>
    variants.flatMap((values) => {
      const filled = output.replace(/\{options\.([\w.]+)\}/g, (placeholder, path: string) => {
        const value = path.split('.').reduce<unknown>((inner, key) => Object(inner)[key], values);
        return typeof value === 'string' ? value : placeholder;
      });
      return filled.startsWith('!') || filled.includes('{options.')
        ? []
        : [fromWorkspace(filled, project).replace(/\/$/, '')];
    }),
  );
  return [...new Set(paths)];
}

export function dependenciesOfTask(
  { dependsOn = [] }: TargetConfiguration,
  name: string,
  context: InputContext,
): TaskDependency[] {
  const { nodes } = context.graph;
  return dependsOn.flatMap((entry): TaskDependency[] => {
    if (typeof entry !== 'string') {
      const { target, projects } = entry;
      if (projects === 'dependencies' || (entry.dependencies && !projects))
        return [{ target, projects: 'dependencies' }];
      return [
        {
          target,
          projects: projects && projects !== 'self' ? context.projectsMatching([projects].flat()) : [name],
        },
      ];
    }
    if (entry.startsWith('^')) return [{ target: entry.slice(1), projects: 'dependencies' }];
    // The names of projects and of targets may both hold colons, so every reading counts.
    const qualified = Array.from(entry.matchAll(/:/g), ({ index }) => ({
      target: entry.slice(index + 1),
      projects: [entry.slice(0, index)].filter((project) => Object.hasOwn(nodes, project)),
    }));
    return [{ target: entry, projects: [name] }, ...qualified.filter(({ projects }) => projects.length > 0)];
  });
}

function inputsOf({ inputs = DEFAULT_INPUTS }: TargetConfiguration): Input[] {
  return inputs.map(parseInput);
}

function parseInput(given: string | object): Input {
  if (typeof given !== 'string') {
    const { projects, ...rest }: Input = given;
    if (projects === 'dependencies') return { ...rest, dependencies: true };
    return projects === 'self' ? rest : given;
  }
  if (given.startsWith('^')) return { ...parseInput(given.slice(1)), dependencies: true };
  return /^!|^\{|[/*]/.test(given) ? { fileset: given } : { input: given };
}

function expand(
  input: Input,
  owner: ProjectConfiguration,
  context: InputContext,
  expanding: readonly string[] = [],
): Input[] {
  const name = input.input;
  if (name === undefined) return [input];
  if (expanding.includes(name)) return [];
  const definition =
    owner.namedInputs?.[name] ?? context.namedInputs[name] ?? (name === 'default' ? [WHOLE_PROJECT] : []);
  return definition.flatMap((each) => expand(parseInput(each), owner, context, [...expanding, name]));
}

/** With `dependencies` too, an input is about what the named projects depend on. */
function projectsNamedBy(
  { projects, dependencies }: Input,
  { graph, projectsMatching }: InputContext,
): string[] {
  const named = projects === undefined ? [] : projectsMatching([projects].flat());
  if (!dependencies) return [...named];
  // Before Nx 24 it is about the named projects themselves, so both count.
  const reached = new Set(named);
  for (const name of reached) {
    for (const { target } of graph.dependencies[name] ?? []) if (target in graph.nodes) reached.add(target);
  }
  return [...reached];
}

function projectGlobsOf(inputs: readonly Input[]): string[] {
  const globs = inputs.flatMap(({ fileset = '' }) =>
    IN_PROJECT.test(fileset) ? [fileset.replace(IN_PROJECT, '$1')] : [],
  );
  // Nx takes exclusions alone to leave all the rest of the project.
  return globs.length > 0 && globs.every((glob) => glob.startsWith('!')) ? ['**/*', ...globs] : globs;
}

function globsOf(inputs: readonly Input[], owner: ProjectConfiguration): string[] {
  const root = owner.root.replace(/[()[\]{}*?!+@]/g, '\\$&');
  const filesets = [
    ...projectGlobsOf(inputs).map((glob) => glob.replace(/^!?/, '$&{projectRoot}/')),
    ...inputs.flatMap(({ fileset }) => (fileset && !IN_PROJECT.test(fileset) ? [fileset] : [])),
  ];
  return filesets.map((fileset) => {
    const sign = fileset.startsWith('!') ? '!' : '';
    return sign + fromWorkspace(fileset.slice(sign.length), { ...owner, root });
  });
}

/** Fields of a JSON file, and the files that a command names whose output is hashed. */
function otherSetsOf(
  { json, fields, excludeFields, runtime }: Input,
  owner: ProjectConfiguration,
): InputSet[] {
  if (json !== undefined)
    return [{ globs: [fromWorkspace(json, owner)], fields, excludedFields: excludeFields }];
  const paths = runtime?.match(/[\w./-]*\w[./][\w./-]*\w|\.\w+rc\b/g) ?? [];
  return [{ globs: paths.map((path) => posix.normalize(path)) }];
}

/** An executor may come from a project of the workspace, and then runs the code of that project's dependencies too. */
function executorGlobs({ executor = '' }: TargetConfiguration, { graph }: InputContext): string[] {
  const source = executor.replace(/:[^:]*$/, '');
  if (source === 'nx' || source.startsWith('@nx/') || source === '') return [];
  if (source.startsWith('.')) return [posix.normalize(source)];
  const owner = Object.values(graph.nodes).find(
    ({ name, data }) => (data.metadata?.['js']?.packageName ?? name) === source,
  );
  const names = new Set(owner ? [owner.name] : []);
  for (const name of names) for (const { target } of graph.dependencies[name] ?? []) names.add(target);
  return [...names].flatMap((name) => graph.nodes[name]?.data.root ?? []).filter((root) => root !== '.');
}

function fromWorkspace(path: string, { root, name = '' }: ProjectConfiguration): string {
  const filled = path.replace('{workspaceRoot}', '.').replaceAll('{projectRoot}', () => root || '.');
  return posix.normalize(filled.replaceAll('{projectName}', () => name));
}
