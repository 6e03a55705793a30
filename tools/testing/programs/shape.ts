import type { Choices } from './choices';

/** What a value offers to other code. Each function turns an expression for the value into a use of it. */
export interface Behaviour {
  /** Expressions whose result is a string, or becomes one. */
  readonly reads: readonly ((self: string) => string)[];
  /** Expressions that change what a later read gives. */
  readonly writes?: readonly ((self: string, value: string) => string)[];
  /** A `function` takes nothing. A `class` has the methods `a` and `b`, and an `object` has them as properties. */
  readonly kind?: 'function' | 'class' | 'object';
  /** Its reads hold `await`. */
  readonly async?: boolean;
}

/** Top-level code that declares `name`. */
export type Shape = (context: Context) => Behaviour & { readonly code: string };

export interface Context extends Pick<Choices, 'site' | 'literal' | 'pick'> {
  readonly name: string;
  /** An expression that reads something declared earlier, in this module or another, and holds an edit site. */
  read(): string;
  /** A plain read, without the concatenation that could make it an effect. */
  peek(): string;
  /** The same as `read`, for the body of an async function. */
  readAsync(): string;
  /** An expression that changes the state of something declared earlier. */
  write(): string;
  /** An expression for an earlier value of this kind. */
  refer(kind: NonNullable<Behaviour['kind']>): string;
}

export const callable: Behaviour = {
  kind: 'function',
  reads: [
    (f) => `${f}()`,
    (f) => `${f}.call(null)`,
    (f) => `((g) => [0].map(() => g()))(${f})`,
    (f) => `[0].map(${f})`,
  ],
};

export const text: Behaviour = { reads: [(value) => value] };

const memberReads = (of: (self: string) => string): Behaviour['reads'] => [
  (self) => `${of(self)}.a()`,
  (self) => `${of(self)}.b()`,
  (self) => `${of(self)}?.a?.()`,
  (self) => `${of(self)}['b']()`,
  (self) => `${of(self)}[String.fromCharCode(97)]()`,
  (self) => `((it) => it.b())(${of(self)})`,
  (self) => `((it, key) => it[key]())(${of(self)}, 'A'.toLowerCase())`,
  (self) => `((it) => { const { a } = it; return a.call(it); })(${of(self)})`,
  (self) => `((it) => Reflect.get(it, 'B'.toLowerCase()).call(it))(${of(self)})`,
  (self) => `((it, key) => { const f = it[key]; return f.call(it); })(${of(self)}, 'A'.toLowerCase())`,
  (self) => `('extra' in ${of(self)})`,
];

export const instantiable: Behaviour = {
  kind: 'class',
  reads: [
    ...memberReads((self) => `new (${self})()`),
    (self) => `Object.getOwnPropertyNames(${self}.prototype)`,
    (self) =>
      `Object.values(Object.getOwnPropertyDescriptors(${self}.prototype)).at(-1).value.call(new (${self})())`,
  ],
  writes: [(self, value) => `(${self}.prototype.a = () => ${value})`],
};

export const withMethods: Behaviour = {
  kind: 'object',
  reads: [...memberReads((self) => self), (self) => `Object.keys(${self})`],
  writes: [
    (self, value) => `(${self}.a = () => ${value})`,
    (self, value) => `Object.assign(${self}, { b: () => ${value} })`,
  ],
};
