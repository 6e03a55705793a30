import { posix } from 'node:path';
import type { Difference, OutputChange, PackageChanges } from '../../../model/packages';
import type { Comparison, FileChange } from '../../../model/snapshot';
import type { Project } from '../../../model/workspace';
import { lockReaders } from '../../../packages/lockfiles/registry';
import { regenerating } from '../../../select/outputs';
import type { ProjectGraph } from '../../../select/project-graph';
import { memoise } from '../../../model/memoise';
import { isSnapshot, isSource, isSpec, isStylesheet } from '../extensions';
import { isProse, isToolConfig } from '../file-roles';
import type { Cause } from './explain';
import type { Manifests } from './manifests';
import type { Reach, Subject } from '../dependencies/subject';

/** The reaches that also say which kinds of file count. */
type Files = Extract<Reach, 'styles' | 'data' | 'unimported' | 'anything' | 'workspace'>;

/** Judges the subjects that are not code: bytes, packages, generated files and the unknown. */
export class Changes {
  readonly byPath: ReadonlyMap<string, FileChange>;
  private snapshots: readonly string[] | undefined;
  private readonly locked: boolean;
  private readonly finders = new Map<string, (project: Project) => string | undefined>();

  constructor(
    readonly comparison: Comparison,
    readonly packages: PackageChanges,
    readonly projects: ProjectGraph,
    /** Whether a test leads to the file through the code. */
    private readonly isReferenced: (path: string) => boolean,
    readonly manifests: Manifests,
    private readonly outputs: readonly OutputChange[] = [],
  ) {
    this.byPath = new Map(comparison.changes.map((change) => [change.path, change]));
    this.locked = [...lockReaders.keys()].some((name) => comparison.head.files.has(name));
  }

  causeOf({ kind, file, name = '' }: Subject): Cause | undefined {
    if (kind === 'content' && this.byPath.has(file)) {
      return { kind: 'reads', message: `reads ${file}`, step: this.stepOf(file) };
    }
    if (kind === 'package') return this.packageCause(file, name);
    const compiler =
      (kind === 'load' || kind === 'check') && isSource(file) && this.manifests.compilerOf(file);
    if (compiler)
      return {
        kind: 'runner-config',
        message: `loads code that ${compiler} applies to`,
        step: this.stepOf(compiler),
      };
    if (kind !== 'generated') return undefined;
    const step = name ? this.buildSetting(file) : regenerating(this.outputs, file);
    if (step)
      return { kind: 'declared', message: `uses ${file}, which is generated from ${step.file}`, step };
    // A build's sources are followed symbol by symbol, which leaves its settings: the files in its own folder.
    const isSettingOfBuild = ({ path }: FileChange): boolean =>
      posix.dirname(path) === file &&
      !isProse(path) &&
      !path.endsWith('package.json') &&
      !this.isReferenced(path);
    const path = name ? this.comparison.changes.find(isSettingOfBuild)?.path : this.producerOf(file);
    return path
      ? {
          kind: 'widened',
          message: `uses ${file}, which ${path} may help to produce`,
          step: this.stepOf(path),
        }
      : undefined;
  }

  packageCause(importer: string, name: string): Cause | undefined {
    const { unreadable, any } = this.packages;
    const manifest = this.locked ? undefined : this.manifests.requested.get(name);
    const change =
      (unreadable && { file: unreadable.file, note: `cannot be read: ${unreadable.reason}` }) ??
      (manifest ? { file: manifest, note: `asks for another ${name}` } : undefined) ??
      (any ? this.packages.changeOf(importer, name) : undefined);
    return (
      change && {
        kind: 'package',
        message: `loads the package ${name}, which ${unreadable ? 'may have ' : ''}changed`,
        step: change,
      }
    );
  }

  /** A change that code which names no file may observe, in a test of this project. */
  unknownCause(reach: Reach, project: Project): Cause | undefined {
    const path = this.observedBy(reach, project);
    return path ? { kind: 'widened', message: `may observe ${path}`, step: this.stepOf(path) } : undefined;
  }

  /** A change in one of the projects with these folders. */
  causeIn(roots: readonly string[]): Cause | undefined {
    const path = roots.length > 0 ? this.changeFromRoot(roots) : undefined;
    return path ? { kind: 'widened', message: `may observe ${path}`, step: this.stepOf(path) } : undefined;
  }

  private changeFromRoot(roots: readonly string[]): string | undefined {
    const projects = roots.flatMap((root) => this.projects.projectOf(posix.join(root, 'package.json')) ?? []);
    return projects.map((project) => this.near('workspace', project)).find(Boolean);
  }

  private observedBy(reach: Reach, project: Project): string | undefined {
    switch (reach) {
      case 'styles':
        return this.near(reach, project);
      case 'data':
      case 'anything':
        return this.near(reach, project) ?? this.ownSnapshot(project);
      case 'named':
      case 'unimported':
        return this.near('unimported', project) ?? this.ownSnapshot(project) ?? this.implicit(project);
      case 'given':
      case 'files':
        return this.near('workspace', project) ?? this.anywhere('unimported');
      case 'runs':
        return this.observedBy('files', project) ?? this.changedLockfile();
      case 'workspace':
        return this.anywhere(reach);
      case 'socket':
        return this.anywhere('anything') ?? this.changedLockfile();
    }
  }

  /** Nx has no edge to a file that is in no project, so such a file is near every test. */
  private near(reach: Files, project: Project): string | undefined {
    return this.finder(reach, (path) => this.isWithin(reach, path))(project) ?? this.atTopLevel(reach);
  }

  private readonly within = memoise((reach: Files) =>
    [...this.byPath.keys()].filter((path) => this.isWithin(reach, path)),
  );

  private readonly atTopLevel = memoise((reach: Files) =>
    this.within(reach).find((path) => (this.projects.projectOf(path)?.root ?? '.') === '.'),
  );

  private anywhere(reach: Files): string | undefined {
    return this.within(reach)[0];
  }

  /** Code that is not named may be any package's. */
  private changedLockfile(): string | undefined {
    const { any, unreadable, explained } = this.packages;
    return unreadable?.file ?? (any ? [...explained][0] : undefined);
  }

  /** Gives a search for a change that `counts`, in a project or in those that it depends on. `key` names the search. */
  finder(key: string, counts: (path: string) => boolean): (project: Project) => string | undefined {
    const known = this.finders.get(key);
    if (known) return known;
    const finder = this.projects.spread([...this.byPath.keys()].filter(counts));
    this.finders.set(key, finder);
    return finder;
  }

  stepOf(file: string): Cause['step'] {
    const kind = this.byPath.get(file)?.kind;
    return { file, note: kind === 'added' || kind === 'removed' ? kind : 'changed' };
  }

  private isWithin(reach: Files, path: string): boolean {
    if (this.packages.explained.has(path)) return false;
    if (isSnapshot(path)) return reach === 'workspace' && !path.endsWith('.snap');
    switch (reach) {
      case 'workspace':
        return true;
      case 'styles':
        return isStylesheet(path);
      case 'data':
        return !isSource(path) && !isProse(path) && !isToolConfig(path) && !this.isReferenced(path);
      case 'unimported':
        return !isSource(path) || (!this.isReferenced(path) && !isSpec(path));
      case 'anything':
        return !isSpec(path);
    }
  }

  /** What a test wrote to compare with later is no input of other projects. */
  private ownSnapshot({ name }: Project): string | undefined {
    this.snapshots ??= [...this.byPath.keys()].filter((path) => isSnapshot(path) && !path.endsWith('.snap'));
    return this.snapshots.find((path) => this.projects.projectOf(path)?.name === name);
  }

  /** An implicit dependency is how a workspace says that code runs or reads another project. */
  private implicit(project: Project): string | undefined {
    const changeIn = this.finder('all', () => true);
    return this.projects.implicitlyNeededBy(project).map(changeIn).find(Boolean);
  }

  /** A change to how the project in a folder is built. */
  private buildSetting(folder: string): Difference | undefined {
    const settings = this.outputs.flatMap(({ build }) => (build?.folder === folder ? build.settings : []));
    return settings.find(({ file }) => !file.endsWith('package.json') && !this.isReferenced(file));
  }

  private producerOf(output: string): string | undefined {
    const owners = [output, output.slice(output.indexOf('/') + 1)].map(this.projects.projectOf);
    const owner = owners.find((project) => project && project.root !== '.');
    const counts = (path: string): boolean => this.isWithin('anything', path);
    return owner ? this.finder('anything', counts)(owner) : [...this.byPath.keys()].find(counts);
  }
}
