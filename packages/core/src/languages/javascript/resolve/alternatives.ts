import type { Destination, Resolution } from '../../../model/resolution';
import type { Json } from './tree';

/** No runner sets these, or they follow from the way in which a module is asked for. */
const FIXED_CONDITIONS = /^([.#]|(types(@.*)?|typings|import|require|default)$)/;
/** Past this many conditions, pairs of them are not tried. */
const MAX_PAIRED = 8;

/** `first`, with each other place that the specifier may lead to. */
export function withAlternatives(first: Resolution, others: readonly Resolution[]): Resolution {
  const distinct = new Map<string, Destination>();
  for (const { alternatives = [], ...destination } of [first, ...others]) {
    for (const each of [destination, ...alternatives]) distinct.set(keyOf(each), each);
  }
  distinct.delete(keyOf(first));
  const alternatives = [...distinct.values()].filter(({ kind }) => kind !== 'unresolved');
  return alternatives.length > 0 ? { ...first, alternatives } : first;
}

function keyOf(destination: Destination): string {
  if (destination.kind === 'unresolved') return '';
  return `${destination.kind} ${'path' in destination ? destination.path : destination.name}`;
}

/** Sets of conditions that between them reach each target of a manifest's `exports` and `imports`. */
export function conditionSetsOf(manifest: Json | undefined): string[][] {
  const keys = new Set([...keysIn(manifest?.exports), ...keysIn(manifest?.imports)]);
  const names = [...keys].filter((key) => !FIXED_CONDITIONS.test(key));
  const paired = names.length > MAX_PAIRED ? [] : names;
  const pairs = paired.flatMap((name, index) => paired.slice(index + 1).map((other) => [name, other]));
  return names.length === 0 ? [] : [[], ...names.map((name) => [name]), ...pairs, names];
}

function keysIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(keysIn);
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...keysIn(inner)]);
}
