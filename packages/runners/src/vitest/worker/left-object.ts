// A global object that one file's setup has made may hand on what a test has worked out, as a cache does.
import { types } from 'node:util';
import { attempt } from '@nx-impact/core/model';
import { unobserved } from '../../record';
import type { Counted } from './modules';

const MAX_VALUES = 10_000;
const NATIVE = '[native code] }';
/** Any other built-in, such as a promise, a `WeakMap` or a bound function, keeps what no property shows. */
const PLAIN_BUILT_IN = /^function (Object|Array|Map|Set|Function|AsyncFunction)\(/;
/** The recorder's stand-in would take this for a test's use of the text. */
const { toString } = Function.prototype;

export class LeftObject {
  private readonly first: readonly unknown[] | undefined;

  constructor(private readonly value: object) {
    this.first = this.contents();
  }

  /** Whether it holds anything else than when the setup left it, or cannot be looked into. */
  mayBeAltered(): boolean {
    const { first } = this;
    const now = first && this.contents();
    return !first || now?.length !== first.length || now.some((each, at) => !Object.is(each, first[at]));
  }

  /** Whether one of its functions may have run, which can keep anything in its closure or in a private field. */
  mayHaveBeenCalled(counted: readonly Counted[]): boolean {
    const texts = new Set(
      this.contents()?.flatMap((each) => (typeof each === 'function' ? textOf(each) : [])),
    );
    // V8 counts all evaluations of a module together, so only its text tells where a function came from.
    return [...texts].some((text) => {
      if (text.endsWith(NATIVE)) return false;
      const homes = counted.filter(({ module }) => module.code.includes(text));
      // No count shows the calls of a package's function, and it may wrap one of the workspace.
      return homes.length === 0 || homes.some((home) => hasRunWithin(text, home));
    });
  }

  private contents(): unknown[] | undefined {
    return attempt(() => unobserved(() => contentsOf(this.value)));
  }
}

function hasRunWithin(text: string, { module: { code, offset }, script }: Counted): boolean {
  return script.functions.some(({ ranges: [whole] }) => {
    if (!whole?.count || whole.startOffset < offset) return false;
    return text.includes(code.slice(whole.startOffset - offset, whole.endOffset - offset));
  });
}

/** The value, and all keys, values, accessors and prototypes below it. Undefined if there may be more than these show. */
function contentsOf(value: object): unknown[] | undefined {
  const contents: unknown[] = [value];
  const seen = new Set<unknown>();
  for (const each of contents) {
    if (Object(each) !== each || seen.has(each)) continue;
    seen.add(each);
    const owner = each as object;
    if (types.isProxy(owner) || ArrayBuffer.isView(owner)) return undefined;
    const builtIn = builtInText(owner);
    if (builtIn !== undefined && PLAIN_BUILT_IN.test(builtIn)) continue;
    if (builtIn !== undefined) return undefined;
    for (const held of heldBy(owner)) if (contents.push(held) > MAX_VALUES) return undefined;
  }
  return contents;
}

/** The text of a built-in function, or of the one whose prototype this is. */
function builtInText(owner: object): string | undefined {
  const maker: unknown = Reflect.getOwnPropertyDescriptor(owner, 'constructor')?.value ?? owner;
  const text = typeof maker === 'function' ? textOf(maker) : '';
  return text.endsWith(NATIVE) ? text : undefined;
}

/** No getter or iterator of the user's is called. */
function* heldBy(owner: object): Generator<unknown> {
  if (types.isMap(owner)) for (const entry of Map.prototype.entries.call(owner)) yield* entry;
  if (types.isSet(owner)) yield* Set.prototype.values.call(owner);
  for (const key of Reflect.ownKeys(owner)) {
    const { value, get, set } = Reflect.getOwnPropertyDescriptor(owner, key) ?? {};
    yield* [key, get ?? value, set];
  }
  yield Reflect.getPrototypeOf(owner);
}

function textOf(callable: object): string {
  return toString.call(callable);
}
