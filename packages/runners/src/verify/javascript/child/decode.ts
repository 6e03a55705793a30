import { createHash } from 'node:crypto';
import {
  fieldOf,
  hasFields,
  isAtom,
  itemsOf,
  mapValue,
  type Atom,
  type Fields,
  type List,
  type Value,
  type Watched,
} from '@nx-impact/core/verify';
import { encode, placeholders } from './encode';

export type Class = new (...args: unknown[]) => object;

/** Builds the input of one call, from the constructors of the realm in which the user's code runs. */
export class Decoder {
  /** Whether the code has looked at something that only stands in for a real value. */
  hasTouchedPlaceholder = false;
  private readonly stubs: { readonly isVoid: boolean; readonly calls: Value[] }[] = [];

  constructor(
    private readonly realm: typeof globalThis,
    private readonly classes: ReadonlyMap<string, Class>,
  ) {}

  decode(value: Value): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (isAtom(value)) return this.atom(value);
    return hasFields(value) ? this.fields(value) : this.list(value);
  }

  argumentsOf(input: Value | undefined): unknown[] {
    return itemsOf(fieldOf(input, 'args')).map((item) => this.decode(item));
  }

  /** A callback that returns nothing is there to be called. How often any other is asked may well be optimised. */
  callbacks(): Watched[] {
    return this.stubs.map(({ isVoid, calls }, index) => {
      const distinct = [...new Set(calls.map(sortedText))].sort();
      const after: Value = { kind: 'array', items: isVoid ? calls : distinct };
      return { label: `the calls of callback ${index + 1}`, before: null, after, isOutcome: isVoid };
    });
  }

  private atom({ kind, text }: Atom): unknown {
    switch (kind) {
      case 'undefined':
        return undefined;
      case 'number':
        return Number(text);
      case 'bigint':
        return BigInt(text);
      case 'date':
        return new this.realm.Date(text);
      case 'regexp':
        return new this.realm.RegExp(
          text.slice(1, text.lastIndexOf('/')),
          text.slice(text.lastIndexOf('/') + 1),
        );
      case 'url':
        return new this.realm.URL(text);
      case 'bytes':
        return Buffer.from(text, 'hex');
      default:
        return this.placeholder(text === 'function' ? function () {} : {});
    }
  }

  private list({ kind, items }: List): unknown {
    const decoded = this.realm.Array.from(items, (item) => this.decode(item));
    if (kind === 'set') return new this.realm.Set(decoded);
    if (kind === 'map') return new this.realm.Map(decoded as [unknown, unknown][]);
    if (kind === 'iterator') return decoded.values();
    return kind === 'promise' ? this.realm.Promise.resolve(decoded[0]) : decoded;
  }

  private fields(value: Fields): unknown {
    const { kind, name = '' } = value;
    if (kind === 'stub') return this.stub(value);
    const isStandard = kind === 'object' || (kind === 'error' && !this.classes.has(name));
    const type = isStandard
      ? (Reflect.get(this.realm, name || 'Object') as Class | undefined)
      : this.classes.get(name);
    if (!type) return this.placeholder({});
    if (kind === 'new') return this.create(type, value);
    const object =
      kind === 'error' ? Reflect.construct(this.realm.Error, [], type) : Object.create(type.prototype);
    for (const [key, field] of Object.entries(value.fields)) {
      const enumerable = kind !== 'error' || key !== 'message';
      Object.defineProperty(object, key, {
        value: this.decode(field),
        enumerable,
        writable: true,
        configurable: true,
      });
    }
    return object;
  }

  private create(type: Class, recipe: Fields): object {
    const object = new type(...this.argumentsOf(recipe));
    for (const [method, input] of itemsOf(recipe.fields['calls']).map(itemsOf))
      Reflect.apply(Reflect.get(object, String(method)), object, this.argumentsOf(input));
    return object;
  }

  private stub({ fields }: Fields): unknown {
    const results = itemsOf(fields['results']);
    const calls: Value[] = [];
    this.stubs.push({ isVoid: fields['isVoid'] === true, calls });
    return (...args: unknown[]) => {
      const declared = Array.from({ length: Number(fields['arity']) }, (_, index) => args[index]);
      const call = encode(declared, 'state');
      calls.push(call);
      const [pick = 0] = createHash('sha1').update(sortedText(call)).digest();
      return this.decode(results[pick % results.length] ?? null);
    };
  }

  private placeholder(target: object): object {
    const touch = () => {
      this.hasTouchedPlaceholder = true;
      throw new Error('This input is only a placeholder.');
    };
    const proxy = new Proxy(target, new Proxy({}, { get: () => touch }));
    placeholders.add(proxy);
    return proxy;
  }
}

/** The order of keys is no difference, so it must not change what a stub answers. */
function sortedText(value: Value): string {
  const sorted = (part: Value): Value =>
    hasFields(part)
      ? {
          ...part,
          fields: Object.fromEntries(
            Object.entries(part.fields).sort(([one], [other]) => (one < other ? -1 : 1)),
          ),
        }
      : part;
  return JSON.stringify(mapValue(value, sorted));
}
