import { fails, type Agreement } from './compare';
import type { Definition, Outcome, Side } from './model';
import {
  fieldOf,
  hasFields,
  isAtom,
  itemsOf,
  type Atom,
  type Fields,
  type Input,
  type List,
  type Value,
} from './value';

const PYTHON_WORDS: Record<string, string> = { null: 'None', true: 'True', false: 'False' };

/** Writes values much as the language's own source would. */
export class Writer {
  private readonly isPython: boolean;

  constructor(language: string) {
    this.isPython = language === 'python';
  }

  call({ name, path, role }: Definition, input: Input): string {
    const receiver = fieldOf(input, 'receiver');
    const callee = receiver === undefined ? name : `${this.value(receiver)}.${path.at(-1)}`;
    if (role === 'getter') return callee;
    if (role === 'setter') return `${callee} = ${this.argumentsOf(input)}`;
    const call = `${role === 'constructor' ? this.creation(path.at(-2)) : callee}(${this.argumentsOf(input)})`;
    const [member, further] = itemsOf(fieldOf(input, 'sequel'));
    return further ? `${call}${member ? `.${String(member)}` : ''}(${this.argumentsOf(further)})` : call;
  }

  outcome(outcome: Outcome, side: Side, { changed }: Agreement): string {
    const verb = this.isPython && fails(outcome) ? 'raises' : outcome.ending;
    const changes = changed.map(({ [side]: { label, after } }) => `leaves ${label} as ${this.value(after)}`);
    return [`${verb} ${this.value(outcome.value)}`, ...changes].join(', and ');
  }

  private value(value: Value): string {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value !== 'object' || value === null)
      return (this.isPython && PYTHON_WORDS[String(value)]) || String(value);
    if (isAtom(value)) return this.atom(value);
    return hasFields(value) ? this.fields(value) : this.list(value);
  }

  private atom({ kind, text }: Atom): string {
    if (kind === 'bigint') return this.isPython ? text : `${text}n`;
    if (kind === 'float') return /^-?\d+$/.test(text) ? `${text}.0` : text;
    if (kind === 'opaque') return `<${text}>`;
    return ['date', 'url', 'bytes', 'decimal'].includes(kind) ? `${kind}(${JSON.stringify(text)})` : text;
  }

  private list({ kind, items }: List): string {
    if (kind === 'dict') return `{${items.map((pair) => this.all(itemsOf(pair), ': ')).join(', ')}}`;
    if (kind === 'tuple') return `(${this.all(items)}${items.length === 1 ? ',' : ''})`;
    return kind === 'array' ? `[${this.all(items)}]` : `${kind}([${this.all(items)}])`;
  }

  private fields(value: Fields): string {
    const { kind, name = '', fields } = value;
    if (kind === 'stub') return `<function that returns one of ${this.value(fields['results'] ?? null)}>`;
    if (kind === 'error' && Object.keys(fields).length === 1)
      return `${name}(${this.all(Object.values(fields))})`;
    if (kind === 'new') {
      const calls = itemsOf(fields['calls'])
        .map(itemsOf)
        .map(([method, input = null]) => `${String(method)}(${this.argumentsOf(input)})`);
      const after = calls.length > 0 ? ` after ${calls.join(', ')}` : '';
      const created = `${this.creation(name)}(${this.argumentsOf(value)})${after}`;
      return after ? `(${created})` : created;
    }
    const isBare = (key: string) => /^[#\w$]+$/.test(key) && !(this.isPython && kind === 'object');
    const entries = Object.entries(fields).map(
      ([key, field]) => `${isBare(key) ? key : JSON.stringify(key)}: ${this.value(field)}`,
    );
    return `${name}${name && ' '}${entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}'}`;
  }

  private creation(name = ''): string {
    return this.isPython ? name : `new ${name}`;
  }

  private argumentsOf(input: Input): string {
    const keywords = fieldOf(input, 'keywords');
    const named = Object.entries(hasFields(keywords) ? keywords.fields : {});
    const positional = itemsOf(fieldOf(input, 'args')).map((item) => this.value(item));
    return [...positional, ...named.map(([name, value]) => `${name}=${this.value(value)}`)].join(', ');
  }

  private all(items: readonly Value[], separator = ', '): string {
    return items.map((item) => this.value(item)).join(separator);
  }
}
