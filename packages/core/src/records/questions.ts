// A mark's question is a kind, a blank and a subject. Any working tree can answer it, without another revision.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { commandOf } from '../generated/script';
import { matcher } from '../globs/globs';
import { isSnapshot, isSource, isSpec } from '../languages/javascript/extensions';
import { isProse } from '../languages/javascript/file-roles';
import { attempt } from '../model/attempt';
import { digestOf, shortened } from '../model/digest';
import { memoise } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import type { Project, Workspace } from '../model/workspace';
import { ProjectGraph } from '../select/project-graph';
import { printOfPath } from '../trace/prints';
import { FileIndex } from './file-index';
import { SettingsPrints } from './settings';
import { Namesakes } from './sought';

export type QuestionKind =
  /** The bytes of a file that the test was seen to read, and of one that its imports lead to. */
  | 'read'
  | 'file'
  /** The bytes of an input of an end-to-end target, of which neither the graph nor the record knows the readers. */
  | 'unplaced'
  | 'probe'
  | 'list'
  /** A path that git ignores and that no task writes. The subject is its `keyOfPath`. */
  | 'disk'
  /** The files that a computed specifier with this name at its end may lead to. */
  | 'sought'
  /** The version in a package's folder. */
  | 'installed'
  /** The compilers' configs and the manifests in a folder and above it. */
  | 'settings'
  /** The fields of a manifest that say where the name of its package leads. */
  | 'entries'
  /** All that a project's tasks may make their outputs from, and the same without its source code. */
  | 'made-from'
  | 'made-with'
  /** Every file but the tests, for a record that is not complete. */
  | 'all';

const ENTRY_FIELDS = ['name', 'main', 'module', 'exports', 'imports'];

/** Data may be named like a test, as `openapi.spec.yaml` and `compose.test.yml` are. */
export function isTestCode(path: string): boolean {
  return isSpec(path) && isSource(path);
}

export function question(kind: QuestionKind, subject: string): string {
  return `${kind} ${subject}`;
}

export function partsOf(asked: string): [kind: QuestionKind, subject: string] {
  const blank = asked.indexOf(' ');
  return [asked.slice(0, blank) as QuestionKind, asked.slice(blank + 1)];
}

export class Answers {
  readonly index: FileIndex;
  readonly settings: SettingsPrints;
  readonly projects: ProjectGraph;
  private readonly namesakes: Namesakes;

  constructor(
    readonly snapshot: Snapshot,
    readonly workspace: Workspace,
  ) {
    this.index = new FileIndex(snapshot, matcher(workspace.options.ignore));
    this.settings = new SettingsPrints(snapshot, this.index);
    this.namesakes = new Namesakes(snapshot, this.index);
    this.projects = new ProjectGraph(workspace.projects);
  }

  readonly to = memoise((asked: string): string => {
    const [kind, subject] = partsOf(asked);
    const { index, snapshot } = this;
    switch (kind) {
      case 'read':
      case 'file':
      case 'unplaced':
        return index.printOf(subject);
      case 'probe':
        return index.kindOf(subject);
      case 'list':
        return shortened(digestOf(index.namesIn(subject)));
      case 'disk':
        return printOfPath(snapshot.root, subject);
      case 'sought':
        return this.namesakes.printOf(subject, (path) => !isTestCode(path) && !isSnapshot(path));
      case 'installed':
        return this.installed(subject);
      case 'settings':
        return this.settings.above(subject);
      case 'entries':
        return this.settings.of(subject, ENTRY_FIELDS);
      case 'made-from':
        return this.inputsOf(subject, () => true);
      case 'made-with':
        return this.inputsOf(subject, (path) => !isSource(path) || this.isBesideProject(path));
      case 'all':
        return index.printOfAll(index.paths().filter((path) => !isTestCode(path) && !path.endsWith('.snap')));
    }
  });

  /** Git may list a package's files, and then they can change while its version does not. */
  private installed(folder: string): string {
    const manifest = attempt(() =>
      JSON.parse(readFileSync(join(this.snapshot.root, folder, 'package.json'), 'utf8')),
    );
    const listed = this.index.below(folder);
    return `${manifest?.version ?? ''}${listed.length > 0 ? this.index.printOfAll(listed) : ''}`;
  }

  /** Nx has no edge to a file that is in no project, so such a file counts for every project. */
  private inputsOf(name: string, counts: (path: string) => boolean): string {
    const makers = this.projects.named([name]);
    const sources = [...makers, ...makers.flatMap((maker) => this.namedByCommandsOf(maker))];
    const closures = sources.map((project) => this.projects.closureOf(project));
    const pickers = makers.flatMap(globsFromWorkspaceRoot).map((globs) => matcher(globs));
    const paths = this.index.paths().filter((path) => {
      if (isTestCode(path) || isSnapshot(path) || !counts(path)) return false;
      if (pickers.some((picks) => picks(path))) return true;
      const owner = this.projects.projectOf(path);
      return owner && owner.root !== '.' ? closures.some((closure) => closure.has(owner)) : !isProse(path);
    });
    return this.index.printOfAll(paths);
  }

  /** A task may run a script or read a schema of another project, without an edge or an input that says so. */
  private namedByCommandsOf({ targets }: Project): Project[] {
    const commands = Object.values(targets).map(commandOf).join('\n');
    return this.projects.projects().filter(({ root }) => root !== '.' && commands.includes(`${root}/`));
  }

  /** The code in a project's own folder, or in none, is how it is built. */
  private isBesideProject(path: string): boolean {
    const root = this.projects.projectOf(path)?.root;
    return root === undefined || root === posix.dirname(path);
  }
}

/** The sets of inputs that a project's targets take from anywhere in the workspace. */
function globsFromWorkspaceRoot({ targets }: Project): (readonly string[])[] {
  const sets = Object.values(targets).flatMap(({ workspaceInputs, inputs }) => [
    workspaceInputs,
    ...(inputs?.elsewhere ?? []).map(({ globs }) => globs),
  ]);
  return [
    ...new Map(sets.filter((globs) => globs.length > 0).map((globs) => [globs.join(), globs])).values(),
  ];
}

/** Completes "The record no longer holds: …". */
export function describeDifference(asked: string): string {
  const [kind, subject] = partsOf(asked);
  switch (kind) {
    case 'read':
      return `it read ${subject}, which has changed`;
    case 'file':
      return `${subject} has changed`;
    case 'unplaced':
      return `${subject} has changed, which any test of the app may observe`;
    case 'probe':
      return `it looked for ${subject}, which has come or gone`;
    case 'list':
      return `it listed ${subject}, which has other entries`;
    case 'disk':
      return `it used ${partsOf(subject)[1]}, which git ignores, and which is not as it was`;
    case 'sought':
      return 'it loads a module by a computed name, which may now lead to another file';
    case 'installed':
      return `another version is installed in ${subject}`;
    case 'settings':
      return `the settings that apply to ${subject} have changed`;
    case 'entries':
      return `it loaded a module of the package in ${subject}, which has other entry points`;
    case 'made-from':
    case 'made-with':
      return `it may use what a task of ${subject} writes, whose inputs have changed`;
    case 'all':
      return 'it is not complete, and a file has changed';
  }
}
