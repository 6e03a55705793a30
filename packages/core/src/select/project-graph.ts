import { memoise } from '../model/memoise';
import { type Project, projectFinder } from '../model/workspace';

/** Which projects depend on which: Nx's edges, and those that the code shows. */
export class ProjectGraph {
  readonly projectOf: (path: string) => Project | undefined;
  private readonly byName: ReadonlyMap<string, Project>;
  private readonly dependents = new Map<Project, Set<Project>>();
  private readonly dependencies = new Map<Project, Set<Project>>();
  private readonly closures = new Map<string, ReadonlySet<Project>>();

  constructor(projects: readonly Project[]) {
    this.projectOf = memoise(projectFinder(projects));
    this.byName = new Map(projects.map((project) => [project.name, project]));
    for (const project of projects) {
      this.dependents.set(project, new Set());
      this.dependencies.set(project, new Set());
    }
    for (const project of projects)
      for (const other of this.named(project.dependencies)) this.add(project, other);
  }

  /** Records that one file imports another. */
  connect(importer: string, imported: string): void {
    const [from, to] = [this.projectOf(importer), this.projectOf(imported)];
    if (from && to && from !== to) this.add(from, to);
  }

  /** For each project, one of the paths that is in it or in a project that it depends on. */
  spread(paths: readonly string[]): (project: Project) => string | undefined {
    const reached = new Map<Project, string>();
    for (const path of paths) {
      const owner = this.projectOf(path);
      if (owner && !reached.has(owner)) reached.set(owner, path);
    }
    for (const [project, path] of reached) {
      for (const dependent of this.dependents.get(project) ?? [])
        if (!reached.has(dependent)) reached.set(dependent, path);
    }
    // The caller may hold a copy of a project, so it is looked up by its name.
    return ({ name }) => {
      const project = this.byName.get(name);
      return project && reached.get(project);
    };
  }

  /** The implicit dependencies of a project, and of all that it depends on. */
  implicitlyNeededBy(project: Project): Project[] {
    return [...this.closureOf(project)].flatMap((each) => this.named(each.implicitDependencies));
  }

  dependenciesOf({ name }: Project): Project[] {
    return this.named([name]).flatMap((project) => [...(this.dependencies.get(project) ?? [])]);
  }

  /** A project, and all that it depends on. */
  closureOf({ name }: Project): ReadonlySet<Project> {
    const known = this.closures.get(name);
    if (known) return known;
    const closure = new Set(this.named([name]));
    for (const project of closure)
      for (const other of this.dependencies.get(project) ?? []) closure.add(other);
    this.closures.set(name, closure);
    return closure;
  }

  /** Whether a path is in the project, or in one that it depends on. */
  reaches(project: Project, path: string): boolean {
    const owner = this.projectOf(path);
    return owner !== undefined && this.closureOf(project).has(owner);
  }

  named(names: readonly string[]): Project[] {
    return names.flatMap((name) => this.byName.get(name) ?? []);
  }

  /** The projects, with every dependency that is known. */
  projects(): Project[] {
    return [...this.dependencies].map(([project, others]) => ({
      ...project,
      dependencies: [...others].map(({ name }) => name),
    }));
  }

  private add(from: Project, to: Project): void {
    this.closures.clear();
    this.dependencies.get(from)?.add(to);
    this.dependents.get(to)?.add(from);
  }
}
