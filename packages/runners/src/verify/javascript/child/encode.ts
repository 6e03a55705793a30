import { types } from 'node:util';
import { numberValue, opaque, PRIVATE_MEMBERS, UNDEFINED, type Value } from '@nx-impact/core/verify';

const MAX_PARTS = 20_000;
const MAX_DEPTH = 40;
/** React notes where in the source an element was made. */
const BOOKKEEPING = /^(_source|_self|_owner|_store|_debug\w+)$/;
const HAS_PRIVATE_STATE = /\.#\w|class_?private|__private(Get|Add)/i;

/** The objects that stand in for opaque inputs. Looking at one would count as a touch. */
export const placeholders = new WeakSet<object>();

/**
 * - `capture`: for a later call. It runs none of the user's code, since a test is going on.
 * - `state`: the same, and private fields are included.
 * - `result`: it reads getters too.
 */
export type Purpose = 'capture' | 'state' | 'result';

/**
 * Writes a value down. It may come from any realm, so no check here uses `instanceof`. `hidden` names the private
 * fields that will not be compared.
 */
export function encode(root: unknown, purpose: Purpose, hidden: readonly string[] = []): Value {
  let parts = 0;
  const enclosing: unknown[] = [];

  function visit(value: unknown): Value {
    if (value === undefined) return UNDEFINED;
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number') return numberValue(value);
    if (typeof value === 'bigint') return { kind: 'bigint', text: String(value) };
    if (typeof value === 'symbol') return opaque(String(value));
    if (typeof value !== 'object') return opaque('function');
    if (placeholders.has(value) || (types.isProxy(value) && purpose !== 'result')) return opaque('object');
    if (enclosing.includes(value)) return opaque('cycle');
    if (++parts > MAX_PARTS || enclosing.length > MAX_DEPTH) return opaque('more');
    enclosing.push(value);
    const encoded = builtIn(value) ?? ordinary(value);
    enclosing.pop();
    return encoded;
  }

  function builtIn(value: object): Value | undefined {
    if (Array.isArray(value))
      return value.length > MAX_PARTS
        ? opaque(`${value.length} items`)
        : { kind: 'array', items: Array.from(value, visit) };
    if (types.isSet(value)) return { kind: 'set', items: Array.from(value, visit) };
    if (types.isMap(value)) return { kind: 'map', items: Array.from(value, visit) };
    if (types.isDate(value))
      return { kind: 'date', text: Number.isNaN(value.getTime()) ? 'invalid' : value.toISOString() };
    if (types.isRegExp(value)) return { kind: 'regexp', text: String(value) };
    if (types.isUint8Array(value)) return { kind: 'bytes', text: Buffer.from(value).toString('hex') };
    if (types.isPromise(value) || types.isGeneratorObject(value)) return opaque('pending');
    return classOf(value) === 'URL' ? { kind: 'url', text: String(value) } : undefined;
  }

  function ordinary(value: object): Value {
    const name = classOf(value);
    const entries = entriesOf(value, purpose).filter(
      ([key]) => !('$$typeof' in value && BOOKKEEPING.test(key)),
    );
    const fields = () => Object.fromEntries(entries.map(([key, field]) => [key, visit(field)]));
    if (isError(value))
      return { kind: 'error', name, fields: { ...fields(), message: String(value.message) } };
    if (name === undefined) return { kind: 'object', fields: fields() };
    // The fields of a stream say how it was put together, and not what it will emit.
    if ('subscribe' in value || 'pipe' in value) return opaque(name);
    if (purpose === 'capture' && hasHiddenState(value)) return opaque(name);
    const showsNothing = entries.every(([key]) => hidden.includes(key));
    if (showsNothing && purpose === 'result') entries.push(...visibleThroughMethods(value));
    return entries.length === 0 && purpose === 'result'
      ? opaque(name)
      : { kind: 'instance', name, fields: fields() };
  }

  return visit(root);
}

export function isError(value: unknown): value is Error {
  return types.isNativeError(value) || /Error|DOMException/.test(Object.prototype.toString.call(value));
}

/** Undefined for a plain object. */
export function classOf(value: object): string | undefined {
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  return isPlain ? undefined : String(prototype.constructor?.name ?? '');
}

/** Its own fields, with the `#private` ones of an instrumented class. Methods among those are left out. */
export function entriesOf(value: object, purpose: Purpose): [string, unknown][] {
  const own = Object.keys(value).map((key): [string, unknown] => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    return [key, property?.get && purpose !== 'result' ? property.get : Reflect.get(value, key)];
  });
  const hidden = purpose === 'capture' ? {} : privateMembersOf(value);
  return [...own, ...Object.entries(hidden).filter(([, member]) => typeof member !== 'function')];
}

export function privateMembersOf(value: object): Record<string, unknown> {
  const read: unknown = Reflect.get(value, PRIVATE_MEMBERS);
  try {
    return typeof read === 'function' ? read.call(value) : {};
  } catch {
    // A subclass inherits the static method, and not the members.
    return {};
  }
}

/** A copy of such an object's fields would not work. */
function hasHiddenState(value: object): boolean {
  for (let owner = value.constructor; owner?.name; owner = Object.getPrototypeOf(owner)) {
    const source = Function.prototype.toString.call(owner);
    if (HAS_PRIVATE_STATE.test(source) || source.includes('[native code]')) return true;
  }
  return false;
}

/** What an object with only private state shows of it. */
function visibleThroughMethods(value: object): [string, unknown][] {
  const members = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value)));
  return members.flatMap(([key, { get, value: method }]): [string, unknown][] => {
    const read = get ?? (/^(toString|toJSON|valueOf)$/.test(key) ? method : undefined);
    try {
      return read ? [[key, read.call(value)]] : [];
    } catch {
      return [];
    }
  });
}
