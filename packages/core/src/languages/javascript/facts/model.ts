/** What one JavaScript or TypeScript file declares and refers to. Plain JSON: empty and false fields are left out. */
export interface ModuleFacts {
  readonly requests: readonly Request[];
  /** The top-level names that stand for something in another module. */
  readonly imports: readonly (readonly [local: string, target: Target])[];
  readonly exports: readonly (readonly [name: string, target: Target])[];
  /** The requests of `export *`. */
  readonly stars: readonly number[];
  /** In source order. */
  readonly units: readonly Unit[];
  readonly lines: number;
  /** The fingerprint of what applies to the whole file, such as `'use strict'` and `@jsx`. */
  readonly directives: string;
  /** The fingerprint of everything that the type checker sees. */
  readonly typed: string;
  /** The kinds of erased syntax in it that some compilers reject. */
  readonly typeSyntax?: readonly string[];
  readonly commonJs?: true;
  /** For a file without an `export` that is kept: the most that it has of the syntax of ES modules. */
  readonly bareSyntax?: 'none' | 'types' | 'imports';
  readonly jsx?: true;
  /** It declares global types, or adds to those of another module. */
  readonly ambient?: true;
  readonly importDetails?: ImportDetails;
  readonly constEnums?: ConstEnums;
}

export interface ConstEnums {
  readonly names: readonly string[];
  /** The fingerprint of all of them, since one may be computed from another. */
  readonly print: string;
  readonly members: readonly string[];
  /** The names that their values are computed from. */
  readonly uses?: readonly string[];
  /** One of them is global, or is only declared. */
  readonly ambient?: true;
}

/** What the symbol graph needs to be certain of when an import runs. Selection assumes the worst instead. */
export interface ImportDetails {
  /** The lazy requests that are evaluated while the module loads, such as a `require` in an argument. */
  readonly evaluated?: readonly number[];
  /** The requests whose attributes ask for a file's content. */
  readonly data?: readonly number[];
  /** The names that are imported as `{ type Name }`. */
  readonly typeNames?: readonly string[];
  /** The imported types that decorator metadata records. `nullable` is for one in a union with `null`. */
  readonly metadata?: readonly (Target & { readonly nullable?: true })[];
}

/** The export that `module.exports = value` and `export = value` make. Any imported name may come from it. */
export const WHOLE_EXPORT = 'module.exports';
/** The `to` of a target that is the module's own exports. */
export const OWN_EXPORTS = -1;
/** Among a unit's `names`: it reads a property by a key in a variable. */
export const READS_BY_KEY = '[key]';
/** Among a unit's `names`: it joins values that are not known, which may make a key. */
export const JOINS_TEXT = '[joined]';
/** How many of a function's arguments `keeps` speaks of. */
export const TRACKED_ARGUMENTS = 4;
/** The index of a call's input that is not an argument, but the expression that gives the function. */
export const CALLEE = -1;

export interface Request {
  readonly specifier: string;
  readonly style: 'import' | 'require';
  /**
   * `if-kept` has no use as a value. `unless-dropped` is the same in JavaScript, where few compilers drop it.
   * `if-metadata` is used only in the annotations of decorated declarations.
   */
  readonly loads: 'always' | 'unless-dropped' | 'if-kept' | 'if-metadata' | 'lazily' | 'never';
  readonly line: number;
  readonly column: number;
  /** How many of the file's effects come before it. */
  readonly after?: number;
  readonly reexport?: true;
  /** Only the start of the specifier is known. */
  readonly computed?: true;
  /** For a call such as `jest.mock('x')`, which is a request only if the runner says so: `object.method`. */
  readonly call?: string;
  /** A mock that is hoisted, and whose factory is not given the real module. */
  readonly replaces?: true;
  /** A mock whose factory reads names of its file, which may not be set yet when it runs. */
  readonly fragile?: true;
  /** A lazy request that is made on every run of the file, as a `require` outside any branch or function is. */
  readonly sure?: true;
  /** The fingerprint of `with { … }`. */
  readonly attributes?: string;
}

/** A top-level name or the index of a request, followed by property names. */
export interface Target {
  readonly to: string | number;
  readonly path?: readonly string[];
  /** For an import or export that is not a live binding: it is erased, or holds the value of one moment. */
  readonly form?: 'type' | 'copy';
}

export type Use =
  | 'value'
  | 'call'
  | 'new'
  | 'extends'
  /** `implements`, or an interface's `extends`. */
  | 'implements'
  | 'type'
  /** A type that decorator metadata turns into a value. */
  | 'metadata'
  /** The module is loaded, and none of its exports is used here. */
  | 'load'
  /** A call that reads or spawns, and whose path is among the unit's `paths`. */
  | 'io';

export interface Reference extends Target {
  readonly use: Use;
  /** Pairs of line and column. */
  readonly at: readonly number[];
  /** Only in bodies that have a return type, so it cannot change the unit's type. */
  readonly sealed?: true;
}

export interface MethodCall {
  readonly name: string;
  /** `this`, `super`, a global such as `console`, or the class that the receiver is evidently an instance of. */
  readonly receiver?: 'this' | 'super' | 'global' | Target;
  /** Pairs of line and column. */
  readonly at: readonly number[];
}

/** A value that is an argument of a call. Without `callee`, the call is of a global. */
export interface Handover {
  readonly value: Target;
  readonly callee?: Target;
}

export interface PathMention {
  /** A glob. It starts with `<dir>` if it is relative to the file's folder. */
  readonly glob: string;
  /**
   * `imports`: a computed import. `reads`: it is read or spawned. `text`: a string that looks like a path.
   * `snapshot`: it is read from the folder of the test file that is running.
   */
  readonly kind: 'imports' | 'reads' | 'text' | 'snapshot';
  readonly line: number;
}

/** Something in the code that can carry a doubt further. */
export type Sign =
  /** A string goes up a folder, or a command runs the workspace's scripts. */
  | 'climbs'
  /** It takes a value from the command line, or from a variable that it names. */
  | 'outside'
  /** It may take the value of any variable. */
  | 'environment'
  /** It has Node run a module that it names, where no mock applies. */
  | 'starts'
  /** It makes a path from the current folder. */
  | 'cwd'
  /** It spells a path. */
  | 'path'
  /** It spells a port, or an address on this machine. */
  | 'address'
  /** It uses a global that opens a connection, such as `fetch`. */
  | 'connects'
  /** It reads a stack trace. */
  | 'stack'
  /** It turns what may be a function into a string. */
  | 'source-text';

export interface Unit {
  /** A top-level statement has no name, and gets `<0>`, `<1>` and so on. */
  readonly name: string;
  readonly kind: 'function' | 'class' | 'method' | 'variable' | 'enum' | 'type' | 'statement';
  readonly line: number;
  readonly endLine: number;
  /** The fingerprint of what runs, without the bodies of `members`. */
  readonly print: string;
  /** The same without any function's body. It is left out where there is none. */
  readonly outside?: string;
  /** The functions in it, at any depth. A function comes before those that are nested in its body. */
  readonly bodies?: readonly Body[];
  /** The fingerprint of what decides its type, `members` included. */
  readonly signature: string;
  readonly references: readonly Reference[];
  /** Calls of properties, other than those that are `references` with a path. */
  readonly methodCalls?: readonly MethodCall[];
  /** The property names that it mentions. `*` stands for any text, at the start or the end. */
  readonly names?: readonly string[];
  /** The imports whose methods it calls by a computed name. That is any name, unless the import is a library's. */
  readonly indexed?: readonly string[];
  /** The methods that its constructor only binds to the instance. That calls none, but lets them be listed. */
  readonly bound?: readonly string[];
  readonly handovers?: readonly Handover[];
  readonly paths?: readonly PathMention[];
  /** It runs workspace code that it does not name, such as `import(path)` or `exec('npm start')`. */
  readonly runsUnknownCode?: true;
  /** It imports a file by a path that it is given, which is like spawning it. */
  readonly loadsUnknownFile?: true;
  readonly signs?: readonly Sign[];
  /** The top-level names that it turns into strings. */
  readonly stringified?: readonly Target[];
  /** The methods and accessors of a class, or the functions of an object literal. */
  readonly members?: readonly Unit[];
  /** For a member: it has a setter. */
  readonly sets?: true;
  /** It extends or implements a global, or an expression such as a mixin. */
  readonly foreignHeritage?: true;
  readonly loading?: Loading;
  /** What a constant evidently holds. None of these runs code when one of its properties is read. */
  readonly value?: 'primitive' | 'object' | 'array' | 'class' | 'enum';
  /** For a function: the arguments that it neither calls nor stores anywhere but in its result. */
  readonly keeps?: readonly number[];
  /** The same for the function that it returns. */
  readonly resultKeeps?: readonly number[];
  readonly result?: Result;
  /** For a type alias: what it stands for may depend on the types that it names. */
  readonly forwardsType?: true;
  /** For an export that only repeats a name, as in `exports.add = add`. */
  readonly aliasOf?: Target;
  /** The class of a constant that `new` or `inject` makes. */
  readonly instanceOf?: Target;
  readonly parts?: readonly InnerSymbol[];
}

/**
 * Where one function's body lies, and two fingerprints. `head` covers what can be seen without a call: the function's
 * kind, its own name and its parameters. `body` covers its statements, with only the heads of the functions in them.
 * `parent` is the index of the body that it is written in, or -1. It is a tuple because a test file has hundreds.
 */
export type Body = readonly [
  line: number,
  column: number,
  endLine: number,
  endColumn: number,
  head: string,
  body: string,
  parent: number,
];

/** A function that is a symbol of the graph and not a unit: a constructor, a decorated method, an arrow in a field. */
export interface InnerSymbol {
  readonly name: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly print: string;
}

/** What happens when a declaration is evaluated, as its module loads. */
export interface Loading {
  /** The fingerprint of what is evaluated, which leaves out the bodies of functions. */
  readonly print: string;
  /** `effect`: it may throw or change something. `whole`: any of the unit's code may run, too. */
  readonly runs?: 'effect' | 'whole';
  /** Reading or converting the value may run its code. */
  readonly accessors?: true;
  readonly readsEnvironment?: true;
  /** The names that the evaluation mentions, where those are fewer than the unit's. */
  readonly names?: readonly string[];
  /** Everything that is evaluated. */
  readonly reads?: readonly Target[];
  /** The reads that decide whether an import is read, as `flag` does in `flag ? imported : 1`. */
  readonly guards?: readonly Target[];
  /** The evaluation is an effect unless each of these is shown to be harmless. */
  readonly checks?: readonly Check[];
  readonly calls?: readonly LoadCall[];
  /** The unit is a constant that holds the result of the last of the calls. */
  readonly isCall?: true;
}

/** How a function makes the value that it ends by returning. `print` also covers all the code before that. */
export interface Result extends Loading {
  /** The parameters that nothing can call unless one of `calls` does. */
  readonly holds?: readonly number[];
  /** Where the returned expression starts. */
  readonly line: number;
  readonly column: number;
}

export interface Check extends Target {
  readonly need: 'read' | 'convert' | 'iterate' | 'extend';
}

export interface LoadCall {
  /** The start of the callee, when that is a top-level name. */
  readonly callee?: Target;
  /** Where the callee starts at a parameter or a local variable: the name in its annotation, `ZodType` or `typeof T`. */
  readonly annotated?: Target;
  /** `curried` is `f()(x)`. `chained` is `f().g(x)`, and `methods` are the names after the first call. */
  readonly form: 'direct' | 'curried' | 'chained';
  readonly methods?: readonly string[];
  /** It decorates the class, or one of its members. */
  readonly decorator?: true;
  /** The arguments that hold names or functions. A receiver that is itself a call has the index -1. */
  readonly inputs: readonly LoadInput[];
}

export interface LoadInput {
  readonly index: number;
  readonly targets: readonly Target[];
  /** It holds functions or classes of the unit itself. */
  readonly closures?: true;
}
