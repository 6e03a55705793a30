// A body's id is the name of its declaration, and its place among the functions that are written beside it. The id
// stays the same while the code around the body does, whatever happens inside the bodies beside it.
import { digestOf, shortened } from '../../../model/digest';
import type { IdleTest } from '../../../model/recorded-code';
import type { Body, ModuleFacts, Unit } from '../facts/model';

export interface PlacedBody {
  readonly id: string;
  readonly body: Body;
  readonly parent: PlacedBody | undefined;
  hasFunctions: boolean;
}

/** A declaration or one of its members, with the functions that are written in it. */
export interface Code {
  readonly owner: Unit;
  readonly unit: Unit;
  readonly bodies: readonly PlacedBody[];
}

/** Among the ids of the bodies that ran: where they stand counts too, since the test reads stack traces. */
export const PLACES = '@';

const NO_FINDINGS: Partial<Unit> = {
  names: undefined,
  indexed: undefined,
  paths: undefined,
  signs: undefined,
  stringified: undefined,
  runsUnknownCode: undefined,
  loadsUnknownFile: undefined,
};

const indexed = new WeakMap<ModuleFacts, readonly Code[]>();

export function codeOf(facts: ModuleFacts): readonly Code[] {
  const known = indexed.get(facts);
  if (known) return known;
  const code = facts.units.flatMap((owner) => [
    { owner, unit: owner, bodies: place(owner, owner.name) },
    ...(owner.members ?? []).map((unit) => ({
      owner,
      unit,
      bodies: place(unit, `${owner.name}.${unit.name}`),
    })),
  ]);
  indexed.set(facts, code);
  return code;
}

function place({ bodies = [] }: Unit, name: string): PlacedBody[] {
  const placed: PlacedBody[] = [];
  const counts = new Map<number, number>();
  for (const body of bodies) {
    const [, , , , , , parentIndex] = body;
    const parent = placed[parentIndex];
    const position = counts.get(parentIndex) ?? 0;
    counts.set(parentIndex, position + 1);
    if (parent) parent.hasFunctions = true;
    placed.push({ id: `${parent?.id ?? name}/${position}`, body, parent, hasFunctions: false });
  }
  return placed;
}

/** The ids of the bodies that are not shown to be idle. A body that ran was made by those around it. */
export function bodiesThatRan(facts: ModuleFacts, isIdle: IdleTest): string[] {
  const ran = new Set<string>();
  for (const { bodies } of codeOf(facts)) {
    for (const { id, body, parent, hasFunctions } of bodies) {
      // A compiler may drop a function together with the idle one that holds it, and then it has no mappings.
      if (parent && !ran.has(parent.id)) continue;
      const [line, column, endLine, endColumn] = body;
      if (!isIdle([line, column, endLine, endColumn], hasFunctions)) ran.add(id);
    }
  }
  return [...ran];
}

/** By id, the print of each of these bodies that the file has. */
export function printsOf(facts: ModuleFacts, ran: readonly string[]): Map<string, string> {
  const wanted = new Set(ran);
  const bodies = codeOf(facts).flatMap((code) => code.bodies.filter(({ id }) => wanted.has(id)));
  return new Map(bodies.map(({ id, body: [, , , , , print] }) => [id, print]));
}

export function printOfRun(facts: ModuleFacts, ran: readonly string[]): string {
  return shortened(digestOf([[...printsOf(facts, ran)], ran.includes(PLACES) && placesOf(facts, ran)]));
}

/** Where these bodies stand, and the code that runs as the file loads. */
function placesOf(facts: ModuleFacts, ran: readonly string[]): unknown {
  const wanted = new Set(ran);
  return codeOf(facts).flatMap(({ unit, bodies }) => [
    ...(unit.loading?.runs ? [unit.line] : []),
    ...bodies.filter(({ id }) => wanted.has(id)).map(({ body }) => body.slice(0, 4)),
  ]);
}

/** The name of the declaration or member that holds a body. */
export function nameOfBody(id: string): string {
  const name = id.replace(/(\/\d+)+$/, '');
  return name.startsWith('<') ? 'a function of a top-level statement' : name;
}

/** Differs for any edit outside the bodies of functions, and for one inside that changes what the file loads. */
export function shapeOf(facts: ModuleFacts): string {
  const { requests, imports, exports, stars, directives, commonJs, jsx, constEnums } = facts;
  const units = codeOf(facts).map(({ unit }) => [
    unit.name,
    unit.outside ?? unit.print,
    // Decorator metadata turns a type into a value.
    unit.kind === 'type' && unit.signature,
    // A compiler puts what these stand for in the place of the call, whether or not that runs.
    unit.paths?.filter(({ kind }) => kind === 'imports').map(({ glob }) => glob),
  ]);
  const loads = requests.map((request) => ({ ...request, line: 0, column: 0 }));
  return digestOf([loads, imports, exports, stars, directives, commonJs, jsx, constEnums, units]);
}

/** The unit as far as it ran: neither the text nor the references of an idle body count. */
export function pruned({ unit, bodies }: Code, ran: ReadonlySet<string>): Unit {
  const live = bodies.filter(({ id }) => ran.has(id));
  const idle = bodies.filter(({ id, parent }) => !ran.has(id) && (!parent || ran.has(parent.id)));
  const isIdle = (line: number, column: number): boolean =>
    idle.some(
      ({ body: [startLine, startColumn, endLine, endColumn] }) =>
        (line > startLine || (line === startLine && column >= startColumn)) &&
        (line < endLine || (line === endLine && column < endColumn)),
    );
  const references = unit.references
    .map((reference) => ({ ...reference, at: firstLivePlace(reference.at, isIdle) }))
    .filter(({ at }) => at.length > 0)
    .sort(
      ({ at: [lineA = 0, columnA = 0] }, { at: [lineB = 0, columnB = 0] }) =>
        lineA - lineB || columnA - columnB,
    );
  const print = [
    unit.outside ?? unit.print,
    ...live.map(({ id, body: [, , , , , text] }) => id + text),
  ].join();
  // What has no place in the facts is kept unless the unit is one function that was never called.
  const neverRan = live.length === 0 && (unit.kind === 'function' || unit.kind === 'method');
  return { ...unit, ...(neverRan && NO_FINDINGS), print, references, handovers: undefined };
}

/** The places of a reference are one flat list, in which each line is followed by its column. */
function firstLivePlace(at: readonly number[], isIdle: (line: number, column: number) => boolean): number[] {
  for (let index = 0; index < at.length; index += 2) {
    const [line = 0, column = 0] = at.slice(index, index + 2);
    if (!isIdle(line, column)) return [line, column];
  }
  return [];
}
