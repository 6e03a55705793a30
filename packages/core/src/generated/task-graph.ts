import { memoise } from '../model/memoise';
import type { Project, Target } from '../model/workspace';
import { matcher } from '../globs/globs';
import type { ProjectGraph } from '../select/project-graph';

export interface Task {
  readonly project: Project;
  readonly name: string;
  readonly target: Target;
}

/** Which tasks Nx runs before which. One target is always the same `Task`. */
export class TaskGraph {
  private readonly tasks = new Map<string, Task>();
  private readonly matcherOf = memoise((glob: string) => matcher([glob]));

  constructor(private readonly projects: ProjectGraph) {}

  find(project: Project, name: string): Task | undefined {
    const target = Object.hasOwn(project.targets, name) ? project.targets[name] : undefined;
    if (!target) return undefined;
    const id = `${project.name}\0${name}`;
    const task = this.tasks.get(id) ?? { project, name, target };
    this.tasks.set(id, task);
    return task;
  }

  /** All that run before a task, directly or not. */
  readonly before = memoise((start: Task): Task[] => {
    const reached = new Set(this.directlyBefore(start));
    for (const task of reached) for (const earlier of this.directlyBefore(task)) reached.add(earlier);
    reached.delete(start);
    return [...reached];
  });

  private readonly directlyBefore = memoise(({ project, target }: Task): Task[] =>
    (target.waitsFor ?? []).flatMap(({ target: pattern, projects }) => {
      if (projects !== 'dependencies')
        return this.projects.named(projects).flatMap((each) => this.matching(each, pattern));
      // Nx passes through a dependency that lacks the target, to the dependencies of that one.
      const reached = new Set(this.projects.dependenciesOf(project));
      const found: Task[] = [];
      for (const dependency of reached) {
        const tasks = this.matching(dependency, pattern);
        found.push(...tasks);
        if (tasks.length === 0)
          for (const next of this.projects.dependenciesOf(dependency)) reached.add(next);
      }
      return found;
    }),
  );

  private matching(project: Project, pattern: string): Task[] {
    const isGlob = /[*?[({]/.test(pattern) && !Object.hasOwn(project.targets, pattern);
    const names = isGlob ? Object.keys(project.targets).filter(this.matcherOf(pattern)) : [pattern];
    return names.flatMap((name) => this.find(project, name) ?? []);
  }
}
