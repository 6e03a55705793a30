// The plain data that the search exchanges with the code that reads and runs each language.
import type { Shape } from './inputs/shape';
import type { Input, Value } from './value';

export type Side = 'old' | 'new';
export type Both<Each> = Readonly<Record<Side, Each>>;
export const SIDES: readonly Side[] = ['old', 'new'];

/** What one version of a file defines. */
export interface Survey {
  readonly definitions: readonly Definition[];
  /** The private fields of its classes, each with the print of its declaration. */
  readonly privates: Readonly<Record<string, string>>;
}

/** A `member` belongs to one object, and an `enclosed` function to an expression, as in `memoise(() => …)`. */
export type Role =
  | 'function'
  | 'method'
  | 'member'
  | 'constructor'
  | 'getter'
  | 'setter'
  | 'enclosed'
  | 'class'
  | 'value'
  | 'import';

export interface Definition {
  /** `Class.member`, as in a symbol's id. */
  readonly name: string;
  /** The names that lead to it from the top of the module. */
  readonly path: readonly string[];
  readonly role: Role;
  readonly isStatic?: boolean;
  readonly line: number;
  /** Where its function ends, by which a type checker finds it. */
  readonly end?: readonly [line: number, column: number];
  /** Ignores comments, layout and types. */
  readonly print: string;
  /** The names that it takes from outside itself. `this.total` counts as `Class.total`. */
  readonly uses: readonly string[];
  readonly literals: Literals;
  readonly probes: readonly Probe[];
  /** What it may do by itself, such as `uses fetch`. */
  readonly effect?: string | undefined;
  /** It reads variables or files, so its results may hold a secret. */
  readonly readsOutside?: boolean;
  /** The specifiers of the other modules that it uses. */
  readonly imports?: readonly string[];
  /** It reads nothing but its arguments. */
  readonly isSelfContained?: boolean;
  /** It reads only named fields of its arguments, so that further fields cannot matter. */
  readonly readsOnlyFields?: boolean;
  /** For a value: calls may change it. */
  readonly isState?: boolean;
  readonly parameters?: readonly string[];
  /** For each parameter, what its uses suggest. It serves where no type is declared. */
  readonly guesses?: readonly (Shape | null)[];
}

export interface Literals {
  readonly numbers: readonly number[];
  readonly strings: readonly string[];
  /** The sources of regular expressions. */
  readonly patterns: readonly string[];
}

/** A statement or a branch that reports when it runs. Its index in the definition is its name. */
export interface Probe {
  /** Covers its own code and the condition that leads to it, and not the probes within it. */
  readonly print: string;
  readonly line: number;
  readonly endLine: number;
  readonly uses: readonly string[];
}

/** What a function's types allow. */
export interface Signature {
  /** The shape of an `Input`. */
  readonly input: Shape;
  /** By name, the input of each other method that can prepare the receiver. */
  readonly methods: Readonly<Record<string, Shape>>;
  /** By name, the files of the classes in those shapes. */
  readonly classes: Readonly<Record<string, string>>;
  /** Some of the types allow more than the function does, as `any` does. */
  readonly isLoose: boolean;
  /** The project does not check for `null` and `undefined`, which are therefore values of every type. */
  readonly admitsNull?: boolean | undefined;
}

/** One function, as a harness needs to know it. */
export interface Callee extends Pick<Definition, 'path' | 'role' | 'isStatic'> {
  readonly id: string;
  readonly file: string;
  readonly classes: Signature['classes'];
  /** The variables of its module that it may change. */
  readonly state: readonly string[];
}

export interface Calls {
  readonly inputs: readonly Input[];
  /** Each input runs this often, with other random numbers each time. */
  readonly repeats: number;
  /** The limit for one call. */
  readonly milliseconds: number;
  /** Whether the modules are loaded anew first. */
  readonly fresh: boolean;
  /** The private fields that the versions declare differently. A result that has no others is shown by its getters. */
  readonly hidden: readonly string[];
}

/** Something that a call could change: an argument or a field of the receiver, or else only a sign of other effects. */
export interface Watched {
  readonly label: string;
  readonly before: Value;
  readonly after: Value;
  readonly isOutcome: boolean;
}

export interface Outcome {
  readonly ending: 'returns' | 'throws' | 'resolves' | 'rejects';
  readonly value: Value;
  /** The language itself raised the error, so that its message quotes the code. */
  readonly isEngineError: boolean;
  readonly watched: readonly Watched[];
  readonly hits: readonly number[];
}

/**
 * - `stopped`: it tried to have an effect.
 * - `limit`: it ran out of time, memory or stack.
 * - `unusable`: the input could not be built, or an opaque part of it was touched.
 * - `broken`: the module does not load, or the harness does not start.
 */
export interface Obstacle {
  readonly obstacle: 'stopped' | 'limit' | 'unusable' | 'broken';
  readonly detail: string;
}

export type Run = Outcome | Obstacle;

export type NotVerifiedReason =
  | 'effects'
  | 'no-inputs'
  | 'unstable'
  | 'always-throws'
  | 'lines-not-run'
  | 'not-comparable'
  | 'time-limit'
  | 'does-not-load'
  | 'packages'
  | 'language'
  | 'new'
  | 'removed';

/** The texts are for people. They may hold what a test passed, or for `environment` what the function read. */
export interface Witness {
  readonly source: 'invented' | 'captured' | 'environment';
  readonly input: string;
  readonly old: string;
  readonly new: string;
}

export type Judgement =
  | { readonly verdict: 'differs'; readonly witness: Witness }
  | { readonly verdict: 'equivalent' | 'no-difference'; readonly inputs: number }
  | { readonly verdict: 'not-verified'; readonly reason: NotVerifiedReason; readonly detail: string };

export function notVerified(reason: NotVerifiedReason, detail: string): Judgement {
  return { verdict: 'not-verified', reason, detail };
}
