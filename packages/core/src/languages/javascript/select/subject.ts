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

/** How far the unknown goes: to stylesheets, to data, to any file that nothing imports, or to any file at all. */
export type Reach = 'styles' | 'data' | 'unimported' | 'anything';

export interface Link {
  readonly to: Subject;
  /** Where the link is written, in the file of the subject that has it. */
  readonly line?: number | undefined;
  /** For a method: the link holds only if reachable code mentions this name. */
  readonly needs?: string;
  /** Adding or removing the link is not by itself a change. */
  readonly loose?: true;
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
  /** It uses a library, which may call methods by names that the workspace never mentions. */
  usesLibrary?: boolean;
}

export function keyOf({ kind, file, name = '', member = '' }: Subject): string {
  return `${kind}\0${name}\0${member}\0${file}`;
}

export function unknown(reach: Reach, note: string, line?: number): Link {
  return { to: { kind: 'unknown', file: '', name: reach }, note, line };
}

export function symbolOf({ kind, file, name, member }: Subject): string | undefined {
  if (!name || name.startsWith('<') || !['unit', 'call', 'member', 'open', 'value', 'type'].includes(kind))
    return undefined;
  return `${file}#${name}${member ? `.${member}` : ''}`;
}
