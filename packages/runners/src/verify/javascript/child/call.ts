import {
  fieldOf,
  holdsKind,
  itemsOf,
  opaque,
  type Callee,
  type Calls,
  type Input,
  type Outcome,
  type Run,
  type Value,
} from '@nx-impact/core/verify';
import { Decoder, type Class } from './decode';
import { classOf, encode, isError, placeholders } from './encode';
import { OutOfTime, within } from './limit';
import { memberOf, type Located } from './locate';
import { changes, observe } from './observe';

export interface Call {
  readonly callee: Callee;
  readonly located: Located;
  readonly realm: typeof globalThis;
  readonly input: Input;
  readonly milliseconds: number;
  readonly hidden: Calls['hidden'];
  /** Told when the input is built, which may itself run the function. */
  onStart(): void;
}

interface Operands {
  readonly receiver: unknown;
  readonly args: unknown[];
  readonly sequel: { readonly member: string; readonly args: unknown[] } | undefined;
}

type Ending = Pick<Outcome, 'ending' | 'value' | 'isEngineError'> & Partial<Pick<Outcome, 'watched'>>;

const MAX_YIELDS = 200;
/** V8's wordings, and those of compilers' helpers. A user's own TypeError is compared by its message. */
const ENGINE_ERRORS = new RegExp(
  [
    ' is not (a function|a constructor|(async )?iterable|defined)',
    ' is not a function or its return value| is not iterable \\(cannot read',
    "^Cannot (read|set) (properties|property|private)|^Cannot (destructure|use 'in'|mix BigInt|assign to read)",
    "^Cannot (access '|convert (undefined or null|object to|a Symbol|a BigInt)|create property '|add property )",
    '^(Invalid attempt to|Reduce of empty|Assignment to constant|Right-hand side|Spread syntax|Converting circular)',
    'called on incompatible receiver|private field on non-instance',
  ].join('|'),
);
const EXHAUSTED =
  /^(Maximum call stack size|Invalid string length|Array buffer allocation failed|(Map|Set) maximum size)/;
// They are kept from before a setup file can install fake timers.
const { setTimeout, clearTimeout, setImmediate } = globalThis;

/** Calls a function once, and writes down all that came of it. */
export async function callOnce(call: Call): Promise<Run> {
  const { realm, located, input, milliseconds } = call;
  const decoder = new Decoder(realm, located.classes);
  let timer: NodeJS.Timeout | undefined;
  try {
    const recipe = fieldOf(input, 'receiver');
    const [member, further] = itemsOf(fieldOf(input, 'sequel'));
    const build = (): Operands => ({
      receiver: recipe === undefined ? undefined : decoder.decode(recipe),
      args: decoder.argumentsOf(input),
      sequel: further ? { member: String(member), args: decoder.argumentsOf(further) } : undefined,
    });
    // A time limit starts a thread, which costs more than most calls. So only constructors and the call itself get
    // one. If a getter hangs while a value is written down, the parent ends the harness.
    const operands = holdsKind(input, ['new']) ? within(milliseconds, build) : build();
    const { receiver } = operands;
    const args = [...operands.args, ...(operands.sequel?.args ?? [])];
    const before = observe(call, receiver, args);
    call.onStart();
    const late = new Promise<never>(
      (_, reject) => (timer = setTimeout(() => reject(new OutOfTime()), milliseconds)),
    );
    const ending = await Promise.race([finish(call, operands), late]);
    // Work that the function started and did not wait for gets its turn, so that the guard sees it.
    await new Promise((resolve) => setImmediate(resolve));
    const after = observe(call, receiver, args);
    if (decoder.hasTouchedPlaceholder)
      return { obstacle: 'unusable', detail: 'needs an object that cannot be made' };
    return {
      ...ending,
      watched: [...(ending.watched ?? []), ...changes(before, after), ...decoder.callbacks()],
      hits: [],
    };
  } catch (error) {
    if (error instanceof OutOfTime)
      return { obstacle: 'limit', detail: `did not finish within ${milliseconds / 1000} s` };
    if (isError(error) && EXHAUSTED.test(error.message))
      return { obstacle: 'limit', detail: 'ran out of stack or memory' };
    return { obstacle: 'unusable', detail: 'needs an object that cannot be made' };
  } finally {
    clearTimeout(timer);
  }
}

async function finish(call: Call, { receiver, args, sequel }: Operands): Promise<Ending> {
  const { hidden, milliseconds } = call;
  let isAsync = false;
  let result: unknown;
  try {
    result = within(milliseconds, () => follow(invoke(call, receiver, args), sequel));
    isAsync = has(result, 'then');
    if (isAsync) result = await result;
  } catch (thrown) {
    return { ending: isAsync ? 'rejects' : 'throws', ...failure(thrown, hidden) };
  }
  const isIterator =
    has(result, 'next') && (has(result, Symbol.iterator) || has(result, Symbol.asyncIterator));
  const written = () =>
    receiver !== undefined && result === receiver ? opaque('this') : encode(result, 'result', hidden);
  const value = isIterator ? await drain(result as Iterator<unknown>, call) : written();
  return { ending: isAsync ? 'resolves' : 'returns', value, isEngineError: false };
}

function invoke({ callee, located: { holder } }: Call, receiver: unknown, args: unknown[]): unknown {
  const { role, path, isStatic } = callee;
  const key = path.at(-1) ?? '';
  if (role === 'constructor') return new (holder as Class)(...args);
  if (role === 'function') return Reflect.apply(holder as () => unknown, receiver, args);
  const self = role === 'member' || isStatic ? holder : receiver;
  // A subclass that a test passed may override the method, and then this is not the one that it would find.
  const prototype = role === 'member' || isStatic ? holder : (holder as Class).prototype;
  if (role === 'getter') return Reflect.get(prototype, key, self);
  if (role === 'setter') return void Reflect.set(prototype, key, args[0], self);
  return Reflect.apply((memberOf(prototype, key) ?? memberOf(self, key)) as () => unknown, self, args);
}

function follow(result: unknown, sequel: Operands['sequel']): unknown {
  if (!sequel) return result;
  const [self, callee] = sequel.member
    ? [result, Reflect.get(Object(result), sequel.member)]
    : [undefined, result];
  return Reflect.apply(callee, self, sequel.args);
}

function failure(thrown: unknown, hidden: Call['hidden']): Omit<Ending, 'ending'> {
  if (thrown instanceof OutOfTime || (isError(thrown) && EXHAUSTED.test(thrown.message))) throw thrown;
  if (!isError(thrown)) return { value: encode(thrown, 'result', hidden), isEngineError: false };
  const [name, message] = [classOf(thrown), String(thrown.message)];
  const isEngineError = /^(Type|Reference)Error$/.test(name ?? '') && ENGINE_ERRORS.test(message);
  const after = encode({ ...thrown, cause: thrown.cause }, 'state');
  const watched = [{ label: 'the other fields of the error', before: null, after, isOutcome: false }];
  return { value: { kind: 'error', name, fields: { message } }, isEngineError, watched };
}

/** A generator's body runs only as it is read. An error on the way is its last item. */
async function drain(iterator: Iterator<unknown>, { hidden, milliseconds }: Call): Promise<Value> {
  const items: Value[] = [];
  try {
    while (items.length < MAX_YIELDS) {
      const { done, value } = await within(milliseconds, () => iterator.next());
      if (!done || value !== undefined)
        items.push(encode(done ? { returns: value } : value, 'result', hidden));
      if (done) break;
    }
  } catch (thrown) {
    const { value, isEngineError } = failure(thrown, hidden);
    if (isEngineError) throw thrown;
    items.push({ kind: 'object', fields: { throws: value } });
  }
  return { kind: 'iterator', items };
}

function has(value: unknown, method: PropertyKey): boolean {
  const isObject = typeof value === 'object' && value !== null && !placeholders.has(value);
  return isObject && typeof Reflect.get(value, method) === 'function';
}
