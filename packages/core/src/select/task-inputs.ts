import { isDeepStrictEqual } from 'node:util';
import { languageOf } from '../languages/registry';
import { memoise, memoiseByValue } from '../model/memoise';
import type { Difference, PackageChanges } from '../model/packages';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { InputSet } from '../model/task-inputs';
import type { Project, Target } from '../model/workspace';
import { isData } from './file-kinds';
import { matcher } from '../globs/globs';
import { valueAt } from './json-changes';
import type { ProjectGraph } from './project-graph';

export interface ChangedInput {
  readonly file: string;
  /** Whether the target picks it out, and does not merely take all that is in a project. */
  readonly isPicked: boolean;
}

const WHOLE_PROJECT = /^\*\*(\/\*)?$/;

/** Which of a target's inputs have changed, by Nx's rules. */
export class ChangedInputs {
  private readonly paths: readonly string[];
  private readonly byProject = new Map<Project, string[]>();
  private readonly matcherOf = memoiseByValue<readonly string[], (path: string) => boolean>(matcher);
  private readonly inSet = memoiseByValue((set: InputSet) =>
    this.paths.filter(this.matcherOf(set.globs)).filter((path) => this.differsInFields(path, set)),
  );

  constructor(
    private readonly comparison: Comparison,
    private readonly projects: ProjectGraph,
    private readonly packages: PackageChanges | undefined,
  ) {
    this.paths = comparison.changes.map(({ path }) => path);
    for (const path of this.paths) {
      const owner = projects.projectOf(path);
      if (!owner) continue;
      const owned = this.byProject.get(owner) ?? [];
      owned.push(path);
      this.byProject.set(owner, owned);
    }
  }

  all(project: Project, target: Target): ChangedInput[] {
    const shared = [...this.inSet({ globs: target.workspaceInputs }), ...this.elsewhere(target)];
    const [own = project] = this.projects.named([project.name]);
    return [
      ...this.inProject(own, target.inputs?.own ?? ['**/*']),
      ...this.fromDependencies(project, target, (owner, key) => this.inProject(owner, filesetOf(owner, key))),
      ...shared.map((file) => ({ file, isPicked: true })),
    ];
  }

  /**
   * The changed inputs of a test target that its tests may reach in a way that their code does not show.
   * That leaves out the source of the projects that it depends on, and what it takes only with all the rest of them.
   */
  beyondImports(project: Project, target: Target): string[] {
    const isFollowed = (file: string): boolean =>
      languageOf(file) !== undefined && this.projects.reaches(project, file);
    const picked = this.fromDependencies(project, target, (owner, key) => this.pickedData(owner)(key));
    return [...this.elsewhere(target).filter((file) => !isFollowed(file)), ...picked];
  }

  /** Finds an upgrade of a package that the target lists in its `externalDependencies`. */
  upgrade({ root }: Project, { inputs }: Target): Difference | undefined {
    const names = this.packages?.any ? (inputs?.packages ?? []) : [];
    return names.map((name) => this.packages?.changeOf(`${root}/package.json`, name)).find(Boolean);
  }

  private elsewhere({ inputs }: Target): string[] {
    return (inputs?.elsewhere ?? []).flatMap((set) => this.inSet(set));
  }

  /** `find` is asked about each changed project that this one depends on, for each set that the target takes from it. */
  private fromDependencies<Found>(
    project: Project,
    { inputs }: Target,
    find: (owner: Project, key: string) => Found[],
  ): Found[] {
    const keys = inputs?.ofDependencies ?? [];
    if (keys.length === 0) return [];
    const owners = [...this.byProject.keys()].filter(
      (owner) => owner.name !== project.name && this.projects.closureOf(project).has(owner),
    );
    return owners.flatMap((owner) => keys.flatMap((key) => find(owner, key)));
  }

  private readonly pickedData = memoise((owner: Project) =>
    memoise((key: string): string[] => {
      const globs = filesetOf(owner, key);
      const mayPick = globs.some((glob) => !glob.startsWith('!') && !WHOLE_PROJECT.test(glob));
      const data = mayPick ? (this.byProject.get(owner) ?? []).filter(isData) : [];
      return this.inProject(owner, globs, data).flatMap(({ file, isPicked }) => (isPicked ? file : []));
    }),
  );

  private inProject(
    project: Project,
    globs: readonly string[],
    files: readonly string[] = this.byProject.get(project) ?? [],
  ): ChangedInput[] {
    if (files.length === 0) return [];
    const start = project.root === '.' ? 0 : project.root.length + 1;
    const matches = this.matcherOf(globs);
    const picks = this.matcherOf(globs.filter((glob) => !WHOLE_PROJECT.test(glob)));
    return files
      .filter((file) => matches(file.slice(start)))
      .map((file) => ({ file, isPicked: picks(file.slice(start)) }));
  }

  private differsInFields(file: string, { fields, excludedFields = [] }: InputSet): boolean {
    const { base, head, changes } = this.comparison;
    if (!fields && excludedFields.length === 0) return true;
    if (!changes.some(({ path, kind }) => path === file && kind === 'modified')) return true;
    const counted = (snapshot: Snapshot): unknown => {
      const json = valueAt(snapshot, file, []);
      for (const field of excludedFields) {
        const keys = field.split('.');
        const parent = fieldOf(json, keys.slice(0, -1));
        if (typeof parent === 'object' && parent) Reflect.deleteProperty(parent, keys.at(-1) ?? '');
      }
      return json && (fields ? fields.map((field) => fieldOf(json, field.split('.'))) : json);
    };
    const [before, after] = [counted(base), counted(head)];
    return before === undefined || !isDeepStrictEqual(before, after);
  }
}

function filesetOf({ filesets }: Project, key: string): readonly string[] {
  return filesets?.[key] ?? ['**/*'];
}

function fieldOf(json: unknown, keys: readonly string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
}
