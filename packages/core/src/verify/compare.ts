import type { Both, Outcome, Watched } from './model';
import { hasFields, isAtom, isList, mapValue, opaque, UNDEFINED, type Value } from './value';

export interface Agreement {
  /** The result or the error differs. */
  readonly endsDifferently: boolean;
  /** The arguments and fields that were alike before the call, and are not after it. */
  readonly changed: readonly Both<Watched>[];
  /** What else the versions treat differently. It is no outcome, and stands in the way of saying that they agree. */
  readonly doubt: string | undefined;
  /** Not even the order of keys differs. */
  readonly isExact: boolean;
}

export const differs = ({ endsDifferently, changed }: Agreement): boolean =>
  endsDifferently || changed.length > 0;

export const fails = ({ ending }: Outcome): boolean => ending === 'throws' || ending === 'rejects';

/** `hidden` names the private fields that the versions declare differently, which no caller can compare. */
export function compareOutcomes(outcomes: Both<Outcome>, hidden: ReadonlySet<string>): Agreement {
  const { old, new: next } = outcomes;
  // Most values are alike to the letter, which is much quicker to see.
  const same = (one: Value, other: Value) =>
    JSON.stringify(one) === JSON.stringify(other) || canonical(one, hidden) === canonical(other, hidden);
  // The engine's messages name variables, which a refactoring is free to rename.
  const isEngines = old.isEngineError && next.isEngineError;
  const told = ({ value }: Outcome) => (isEngines && hasFields(value) ? { ...value, fields: {} } : value);
  const endsDifferently = old.ending !== next.ending || !same(told(old), told(next));

  const pairs = pairUp(outcomes);
  const isComparable = (pair: Both<Watched>) =>
    same(pair.old.before, pair.new.before) && !hidden.has(pair.old.label.replace(/^(this|self)\./, ''));
  const apart = pairs.filter((pair) => isComparable(pair) && !same(pair.old.after, pair.new.after));
  const isTouched = ({ before, after }: Watched) => !same(before, after);
  const incomparable = pairs.filter((pair) => !isComparable(pair));
  // What only the new version keeps, as a cache is, takes nothing away from what the old one did.
  const keptOtherwise = incomparable.find((pair) => isTouched(pair.old));
  const changed = apart.filter((pair) => pair.old.isOutcome);
  const exactly = (outcome: Outcome) => JSON.stringify([outcome.value, outcome.watched]);
  return {
    endsDifferently,
    changed,
    doubt: (apart.find((pair) => !pair.old.isOutcome) ?? keptOtherwise)?.old.label,
    isExact: exactly(old) === exactly(next),
  };
}

function pairUp(outcomes: Both<Outcome>): Both<Watched>[] {
  const any = new Map([...outcomes.old.watched, ...outcomes.new.watched].map((each) => [each.label, each]));
  return Array.from(any.values(), (known) => {
    const within = ({ watched }: Outcome) =>
      watched.find(({ label }) => label === known.label) ?? { ...known, before: UNDEFINED, after: UNDEFINED };
    return { old: within(outcomes.old), new: within(outcomes.new) };
  });
}

/** One text for all the values that a test's deep equality would not tell apart. */
function canonical(value: Value, hidden: ReadonlySet<string>): string {
  const byText = (one: unknown, other: unknown) => (JSON.stringify(one) < JSON.stringify(other) ? -1 : 1);
  const rewrite = (part: Value): Value => {
    // In Python 1.0 equals 1.
    if (isAtom(part) && part.kind === 'float' && Number.isFinite(Number(part.text))) return Number(part.text);
    if (isList(part) && part.kind === 'dict') return { ...part, items: part.items.toSorted(byText) };
    if (!hasFields(part)) return part;
    const visible = Object.entries(part.fields).filter(
      ([name]) => part.kind !== 'instance' || !hidden.has(name),
    );
    // A result that has no field to show is written down by the name of its class.
    if (part.kind === 'instance' && visible.length === 0) return opaque(part.name ?? '');
    return { ...part, fields: Object.fromEntries(visible.sort(([one], [other]) => (one < other ? -1 : 1))) };
  };
  return JSON.stringify(mapValue(value, rewrite));
}
