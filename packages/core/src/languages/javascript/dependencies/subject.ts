import type { Sign } from '../facts/model';

/** Something that a test can depend on. */
export interface Subject {
  readonly kind:
    /** A test file under one suite's setup. `name` is the index of the suite. */
    | 'test'
    /** A module's load-time code, and the modules that it loads. */
    | 'load'
    /** The order of effects when a module is loaded on demand. */
    | 'entry'
    /** Every export of a module. */
    | 'exports'
    /** A declaration, any of whose code may run. */
    | 'unit'
    /** What calling a function runs, without the functions that it only returns. */
    | 'call'
    /** A method, or a function of an object literal. `name` is the owner's. */
    | 'member'
    /** A declaration with all its members, and those of the instances that it makes. */
    | 'open'
    /** A declaration's value, none of whose functions is called. */
    | 'value'
    /** A file's bytes. */
    | 'content'
    /** The package `name`, as `file` gets it. */
    | 'package'
    /** A path that git ignores, or the folder of a build, which depends on all that may produce it. */
    | 'generated'
    /** Files that the code does not name. `name` is a `Reach`. */
    | 'unknown'
    /** Whether a file passes the type checker. */
    | 'check'
    /** The type of a declaration, or without a name those of all exports. */
    | 'type';
  readonly file: string;
  readonly name?: string;
  readonly member?: string;
}

/** How far the unknown goes. A file is near a test if it is in its project, in one that this depends on, or in none. */
export type Reach =
  /** The stylesheets that are near. */
  | 'styles'
  /** The data that is near. */
  | 'data'
  /** The files that are near, and that no test imports. */
  | 'unimported'
  /** Any file that is near, but for tests. */
  | 'anything'
  /** Any file that is near, and elsewhere all but the code that tests load, which takes a sign. */
  | 'files'
  /** The same, and any package. */
  | 'runs'
  /** As far as `files`, once the code has a path to give. */
  | 'given'
  /** As far as `unimported`, once the code has a path to give. */
  | 'named'
  /** Any file of the workspace. */
  | 'workspace'
  /** All that a server may be made of. */
  | 'socket';

export interface Link {
  readonly to: Subject;
  /** Where the link is written, in the file of the subject that has it. */
  readonly line?: number | undefined;
  /** For a method: the link holds only if reachable code mentions this name. */
  readonly needs?: string;
  /** Adding or removing the link is not by itself a change. */
  readonly loose?: true;
  /** For a doubt: the import that raises it, which a mock may replace. */
  readonly library?: { readonly importer: string; readonly specifier: string };
  /** The path that the link follows may well mean another file. */
  readonly isGuess?: boolean;
  /** Why, where the kind of `to` does not say. */
  readonly note?: string;
}

/** A subject in one revision. It has changed if its print differs, or its links lead elsewhere. */
export interface Description {
  print: string;
  line?: number | undefined;
  readonly links: Link[];
  names?: readonly string[] | undefined;
  /** Names that count as mentioned once reachable code lists the properties of an object. */
  listable?: readonly string[] | undefined;
  signs?: readonly Sign[];
  /** The folders of the other projects whose code its paths may lead to. */
  pointsAt?: readonly string[];
  /** The libraries that it uses, with the names by which their code may call the workspace's objects. */
  libraries?: readonly { readonly specifier: string; readonly names: readonly string[] }[];
  /** It uses a package that is not installed, which may call methods that the workspace never mentions. */
  usesLibrary?: boolean;
}

/** What a link `needs` where it holds only for a test that can run a file which it does not import. */
export const RUNS_FILES = '[runs files]';

export function keyOf({ kind, file, name = '', member = '' }: Subject): string {
  return `${kind}\0${name}\0${member}\0${file}`;
}

/** Differs whenever a subject has changed: its own print, and where its firm links lead. */
export function signatureOf({ print, links }: Description): string {
  return print + links.map(({ to, loose }) => (loose ? '' : keyOf(to))).join('');
}

export function unknown(reach: Reach, note: string, line?: number): Link {
  return { to: { kind: 'unknown', file: '', name: reach }, note, line };
}

export function symbolOf({ kind, file, name, member }: Subject): string | undefined {
  if (!name || name.startsWith('<') || !['unit', 'call', 'member', 'open', 'value', 'type'].includes(kind))
    return undefined;
  return `${file}#${name}${member ? `.${member}` : ''}`;
}
