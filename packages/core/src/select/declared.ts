import type { Reason, ReasonKind } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { Suite } from '../model/test-target';
import type { Project, Workspace } from '../model/workspace';
import { matcher } from '../globs/globs';
import type { TargetCause } from './nx-causes';
import type { ProjectGraph } from './project-graph';
import { redefining } from './target-settings';

export function reasonFrom(kind: ReasonKind, message: string, file: string): Reason {
  return { kind, message, chain: [{ file, note: 'changed' }] };
}

/** Nx infers an input from each file that a runner's alias leads to. Those are followed as imports. */
export function aliasedInputs(suites: readonly Suite[]): Set<string> {
  const aliases = suites.flatMap(({ modules }) => modules?.resolution.aliases ?? []);
  const paths = aliases
    .flatMap(({ replacements }) => replacements)
    .filter((path) => path.startsWith('<root>/'));
  return new Set(paths.map((path) => path.slice('<root>/'.length)));
}

/** What Nx's configuration and the plugin's options say about a change, whatever the language. */
export class Declarations {
  readonly changed: ReadonlySet<string>;
  /** A changed file in the project, or in one that it depends on. */
  readonly changeIn: (project: Project) => string | undefined;
  private readonly linkIn: (project: Project) => string | undefined;
  private readonly paths: readonly string[];
  private readonly matches = new Map<string, string | undefined>();
  private readonly alwaysRuns: (test: string) => boolean;
  private readonly dependencies: readonly { readonly file: string; covers(test: string): boolean }[];

  constructor(
    private readonly comparison: Comparison,
    private readonly workspace: Workspace,
    private readonly projects: ProjectGraph,
    private readonly nxCauseOf: TargetCause,
  ) {
    const { base, head, changes } = comparison;
    this.paths = changes.map(({ path }) => path);
    this.changed = new Set(this.paths);
    this.changeIn = projects.spread(this.paths);
    const isLink = (path: string): boolean =>
      [base, head].some(({ files }) => /symlink|submodule/.test(files.get(path)?.mode ?? ''));
    this.linkIn = projects.spread(this.paths.filter(isLink));
    this.alwaysRuns = matcher(workspace.options.alwaysRun);
    this.dependencies = workspace.options.dependencies.flatMap(({ tests, paths }) => {
      const file = this.matching(paths);
      return file ? [{ file, covers: matcher(tests) }] : [];
    });
  }

  /** Why every test of a target has to run. */
  ofTarget(project: Project, target: string, suites: readonly Suite[] = []): Reason | undefined {
    const global = this.matching(this.workspace.options.runAllOn);
    if (global) return reasonFrom('declared', `runs because ${global} is in runAllOn`, global);
    const aliased = aliasedInputs(suites);
    const inputs = project.targets[target]?.workspaceInputs ?? [];
    const input = this.matching(inputs.filter((glob) => !aliased.has(glob)));
    if (input) return reasonFrom('declared', `has ${input} among its target's inputs`, input);
    const definition = redefining(this.comparison, this.changed, project, target, this.workspace);
    if (definition)
      return reasonFrom(
        'runner-config',
        `has a target that ${definition} may define differently`,
        definition,
      );
    for (const other of this.projects.named(project.implicitDependencies)) {
      const file = this.changeIn(other);
      if (file) return reasonFrom('declared', `has an implicit dependency on ${other.name}`, file);
    }
    const link = this.linkIn(project);
    return link
      ? reasonFrom('widened', `may reach files through ${link}, a link or a submodule`, link)
      : this.nxCauseOf(project, target, suites);
  }

  pinning(test: string): Reason | undefined {
    return this.alwaysRuns(test) ? { kind: 'declared', message: 'is in alwaysRun', chain: [] } : undefined;
  }

  ofTest(test: string): Reason | undefined {
    const file = this.dependencies.find(({ covers }) => covers(test))?.file;
    return file ? reasonFrom('declared', `has a declared dependency on ${file}`, file) : undefined;
  }

  private matching(globs: readonly string[]): string | undefined {
    const key = globs.join('\0');
    if (!this.matches.has(key)) this.matches.set(key, this.paths.find(matcher(globs)));
    return this.matches.get(key);
  }
}
