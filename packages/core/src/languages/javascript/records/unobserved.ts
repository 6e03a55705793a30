// Counts speak of the compiled code. A bundler may work a call out as it builds, or drop one that does nothing, and
// the function then counts as idle though an edit to it would show. Such functions are left to the static walk.
import type { Program } from '../exports/program';
import type { Reference, Unit } from '../facts/model';
import { type Code, codeOf, type PlacedBody } from './bodies';
import type { Ran } from './walk';

export interface Blind {
  /** By each file that went through a bundler, the bodies that ran for certain. The others lack mappings. */
  readonly bundled: Ran;
  /** The files of which any code may have run unseen. */
  readonly unseen: readonly string[];
  readonly textOf: (file: string) => string;
}

interface Found {
  readonly file: string;
  readonly unit: Unit;
  readonly path: readonly string[];
}

/** A bundler may know that these return at once, and change nothing. */
const PURE_GLOBAL_METHODS = new Set(
  [Math, JSON, Object, Number, String, Array, Date, Reflect, Symbol, Promise, BigInt].flatMap((owner) =>
    Object.getOwnPropertyNames(owner),
  ),
);
const LOCAL_FUNCTION =
  /(?:function\s+([\w$]+)\s*[(<]|([\w$]+)\s*=\s*(?:function\b|\(|<|[\w$]+\s*=>))[^=]*(?:=>\s*\(?)?\s*$/;

/** `counted` takes a body with no mapping to have run. The result does so only if code that ran mentions it. */
export function withUnobserved(program: Program, counted: Ran, blind: Blind): Ran {
  return new Widening(program, counted, blind).result();
}

class Widening {
  private readonly ran = new Map<string, Set<string>>();
  private readonly pending = new Set<string>();
  private readonly effects = new Map<Unit, boolean>();
  private readonly lines = new Map<string, readonly string[]>();

  constructor(
    private readonly program: Program,
    private readonly counted: Ran,
    private readonly blind: Blind,
  ) {
    for (const [file, ids] of counted) {
      const certain = blind.bundled.get(file);
      const isDropped = ({ kind }: Unit, parts: readonly Code[]): boolean =>
        kind !== 'statement' && !parts.some(({ bodies }) => bodies.some(({ id }) => certain?.has(id)));
      const dropped = certain
        ? this.unitsOf(file).filter((unit) => isDropped(unit, this.partsOf(file, unit)))
        : [];
      const gone = new Set(dropped.flatMap((unit) => this.bodiesOf(file, unit)).map(({ id }) => id));
      this.ran.set(file, new Set([...ids].filter((id) => !gone.has(id))));
      if (certain) this.pending.add(file);
    }
  }

  result(): Ran {
    const opened = new Map(
      this.blind.unseen.flatMap((file) => this.unitsOf(file).map((unit) => [unit, file] as const)),
    );
    for (const [unit, file] of opened) {
      this.add(file, this.bodiesOf(file, unit));
      const references = this.partsOf(file, unit).flatMap((part) => part.unit.references);
      for (const found of references.flatMap((each) => this.targetsOf(file, each)))
        opened.set(found.unit, found.file);
    }
    for (const file of this.pending) {
      this.pending.delete(file);
      for (const code of this.codeIn(file)) this.follow(file, code);
    }
    return this.ran;
  }

  private follow(file: string, code: Code): void {
    const isLive = (line: number, column: number): boolean =>
      code.bodies.every((each) => !holds(each, line, column) || this.ran.get(file)?.has(each.id));
    for (const reference of code.unit.references) {
      const places = pairsOf(reference.at).filter(([line, column]) => isLive(line, column));
      if (places.length === 0) continue;
      // An element such as `<Cart />` only names its component.
      const isCall =
        reference.use === 'call' &&
        places.some(([line, column]) => this.lineOf(file, line)[column - 1] !== '<');
      for (const { file: home, unit, path } of this.targetsOf(file, reference)) {
        const counted = this.counted.get(home);
        this.add(
          home,
          this.bodiesOf(home, unit).filter(({ id }) => counted?.has(id)),
        );
        const callee = unit.members?.find(({ name }) => name === path[0]) ?? unit;
        const bodies = this.codeIn(home).find((part) => part.unit === callee)?.bodies ?? [];
        if (isCall && !this.hasEffect(home, callee))
          this.add(
            home,
            bodies.filter(({ parent }) => !parent),
          );
      }
    }
    const locals = code.bodies.filter(({ parent }) => parent && this.ran.get(file)?.has(parent.id));
    this.add(
      file,
      locals.filter((local) => this.isFoldedLocal(file, code, local, isLive)),
    );
  }

  /** The facts have no references to a local function, so its name is looked for in the text of the one around it. */
  private isFoldedLocal(
    file: string,
    code: Code,
    local: PlacedBody,
    isLive: (line: number, column: number) => boolean,
  ) {
    const [line, column] = local.body;
    const [, declared, assigned] = LOCAL_FUNCTION.exec(this.lineOf(file, line).slice(0, column)) ?? [];
    const name = declared ?? assigned;
    if (!name || !local.parent || callsHost(code.unit, (...place) => holds(local, ...place))) return false;
    const call = new RegExp(`(?<![\\w$.]|function\\s+)${name.replaceAll('$', '\\$')}\\s*\\(`, 'g');
    const [first, , last] = local.parent.body;
    for (let at = first; at <= last; at++)
      for (const { index } of this.lineOf(file, at).matchAll(call)) if (isLive(at, index)) return true;
    return false;
  }

  /** Whether a call of it reaches the page or the system, which no bundler does away with. */
  private hasEffect(file: string, unit: Unit): boolean {
    const known = this.effects.get(unit);
    if (known !== undefined) return known;
    this.effects.set(unit, false);
    const bodies = this.codeIn(file).find((part) => part.unit === unit)?.bodies ?? [];
    const isOwn = (line: number, column: number): boolean =>
      bodies.filter((each) => holds(each, line, column)).length === 1;
    const calls = unit.references.filter(
      ({ use, at }) => use === 'call' && pairsOf(at).some((place) => isOwn(...place)),
    );
    const hasEffect =
      callsHost(unit, isOwn) ||
      calls
        .flatMap((call) => this.targetsOf(file, call))
        .some((to) => to.path.length === 0 && this.hasEffect(to.file, to.unit));
    this.effects.set(unit, hasEffect);
    return hasEffect;
  }

  /** The bundler may know an alias that the graph does not, so an import that leads nowhere is matched by its name. */
  private targetsOf(file: string, reference: Reference): Found[] {
    return this.program.bind(file, reference).flatMap((binding): Found[] => {
      if (binding.kind === 'unit') return [binding];
      if (binding.kind !== 'external' || binding.resolution.kind === 'builtin') return [];
      const [name = '', ...path] = binding.path;
      return [...this.counted.keys()].flatMap((other) => {
        const unit = this.program.module(other)?.units.get(name);
        return unit ? [{ file: other, unit, path }] : [];
      });
    });
  }

  private add(file: string, bodies: readonly PlacedBody[]): void {
    const ran = this.ran.get(file) ?? new Set();
    const before = ran.size;
    for (const { id } of bodies) ran.add(id);
    if (ran.size === before) return;
    this.ran.set(file, ran);
    this.pending.add(file);
  }

  private lineOf(file: string, line: number): string {
    const lines = this.lines.get(file) ?? this.blind.textOf(file).split('\n');
    this.lines.set(file, lines);
    return lines[line - 1] ?? '';
  }

  private codeIn(file: string): readonly Code[] {
    const facts = this.program.module(file)?.facts;
    return facts ? codeOf(facts) : [];
  }

  private unitsOf(file: string): readonly Unit[] {
    return this.program.module(file)?.facts.units ?? [];
  }

  private partsOf(file: string, unit: Unit): Code[] {
    return this.codeIn(file).filter(({ owner }) => owner === unit);
  }

  private bodiesOf(file: string, unit: Unit): PlacedBody[] {
    return this.partsOf(file, unit).flatMap(({ bodies }) => bodies);
  }
}

function callsHost({ methodCalls = [] }: Unit, isWithin: (line: number, column: number) => boolean): boolean {
  return methodCalls.some(
    ({ name, receiver, at }) =>
      receiver === 'global' &&
      !PURE_GLOBAL_METHODS.has(name) &&
      pairsOf(at).some((place) => isWithin(...place)),
  );
}

function holds(
  { body: [startLine, startColumn, endLine, endColumn] }: PlacedBody,
  line: number,
  column: number,
) {
  const isAfterStart = line > startLine || (line === startLine && column >= startColumn);
  return isAfterStart && (line < endLine || (line === endLine && column < endColumn));
}

function pairsOf(at: readonly number[]): [line: number, column: number][] {
  return Array.from({ length: at.length / 2 }, (_, index) => [at[2 * index] ?? 0, at[2 * index + 1] ?? 0]);
}
