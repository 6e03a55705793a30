import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NxJsonConfiguration, ProjectConfiguration, ProjectGraph } from '@nx/devkit';
import ignore from 'ignore';
import { anyGlob } from '@nx-impact/core/globs';
import type { Project, TargetId } from '@nx-impact/core/model';
import { expandInputs, IMPLIED_INPUTS, type Inputs } from '../wiring';

/** Whether a file is surely an input of a task, so that Nx hashes it, and starts the task when it changes. */
export type InputTest = (task: TargetId, file: string) => boolean;

export interface FileQuestions {
  readonly isHidden: (file: string) => boolean;
  readonly ownerOf: (file: string) => Pick<Project, 'name' | 'root'> | undefined;
}

/** What a list of inputs, read in one project, makes of a file of that project and of any other file. */
interface FileSets {
  readonly hasOwn: (file: string) => boolean;
  readonly hasOther: (file: string) => boolean;
}

/** A form of input that is not read here counts for nothing. */
export function inputsOf(
  graph: ProjectGraph,
  nxJson: NxJsonConfiguration,
  { isHidden, ownerOf }: FileQuestions,
): InputTest {
  const fileSets = new Map<string, FileSets>();
  const closures = new Map<string, ReadonlySet<string>>();

  function setsOf({ project, target }: TargetId, reader: string): FileSets | undefined {
    const key = [project, target, reader].join('\0');
    const data = graph.nodes[reader]?.data;
    if (data && !fileSets.has(key)) {
      const inputs = graph.nodes[project]?.data.targets?.[target]?.inputs ?? IMPLIED_INPUTS;
      const listed = reader === project ? inputs : inheritedOf(inputs);
      fileSets.set(key, toFileSets(expandInputs(nxJson, data, listed), data));
    }
    return fileSets.get(key);
  }

  function dependsOn(project: string, other: string): boolean {
    if (!closures.has(project)) closures.set(project, closureOf(project, graph));
    return closures.get(project)?.has(other) ?? false;
  }

  return (task, file) => {
    if (isHidden(file)) return false;
    if (file === 'nx.json' || setsOf(task, task.project)?.hasOther(file)) return true;
    const owner = ownerOf(file)?.name;
    return (
      owner !== undefined && dependsOn(task.project, owner) && Boolean(setsOf(task, owner)?.hasOwn(file))
    );
  };
}

/** Nx neither hashes nor counts as changed what these files ignore, even if git tracks it. */
export function hiddenFromNx(root: string): (file: string) => boolean {
  const lists = ['.gitignore', '.nxignore'].map((name) => join(root, name)).filter(existsSync);
  const rules = ignore({ allowRelativePaths: true }).add(
    lists.map((path) => readFileSync(path, 'utf8')).join('\n'),
  );
  return (file) => rules.ignores(file);
}

/** The names of a project and of all that it depends on. */
export function closureOf(project: string, graph: ProjectGraph): Set<string> {
  const reached = new Set([project]);
  for (const name of reached)
    for (const { target } of graph.dependencies[name] ?? []) if (target in graph.nodes) reached.add(target);
  return reached;
}

function inheritedOf(inputs: Inputs): string[] {
  return inputs.flatMap((input) =>
    typeof input === 'string' && input.startsWith('^') ? input.slice(1) : [],
  );
}

function toFileSets(inputs: Inputs, { root }: ProjectConfiguration): FileSets {
  const globs = inputs.flatMap((input) => {
    if (typeof input === 'string') return input === 'default' ? '{projectRoot}/**/*' : input;
    return 'fileset' in input && !('dependencies' in input) ? input.fileset : [];
  });
  const prefix = root === '.' || root === '' ? '' : `${root}/`;
  const fromRoot = (glob: string) =>
    glob.replace('{workspaceRoot}/', '').replace('{projectRoot}/', () => prefix);
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => fromRoot(glob.slice(1)));
  const options = { dot: true, ignore: excluded.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]) };
  const matching = (start: string) =>
    anyGlob(globs.filter((glob) => glob.startsWith(start) && fromRoot(glob)).map(fromRoot), options);
  return { hasOwn: matching('{projectRoot}/'), hasOther: matching('{workspaceRoot}/') };
}
