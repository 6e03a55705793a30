import { isDeepStrictEqual } from 'node:util';
import type { ParseError } from 'jsonc-parser';
import { parseJsonc } from '../snapshot/jsonc';
import type { Comparison, Snapshot } from '../model/snapshot';

type Json = Readonly<Record<string, unknown>>;

/** An empty object for a file or a key that is absent, and undefined for a file that is not valid. */
export function valueAt(snapshot: Snapshot, file: string, keys: readonly string[]): Json | undefined {
  const errors: ParseError[] = [];
  let value = parseJsonc(snapshot.read(file) ?? '{}', errors);
  for (const key of keys) value = (value as Json | undefined)?.[key];
  return errors.length > 0 ? undefined : typeof value === 'object' && value ? (value as Json) : {};
}

export function keysOf(snapshot: Snapshot, file: string, ...keys: string[]): string[] {
  return Object.keys(valueAt(snapshot, file, keys) ?? {});
}

/** The keys that differ in the object at `keys` of a changed JSON file. Undefined if any may. */
export function changedKeys(
  { base, head, changes }: Comparison,
  file: string,
  ...keys: string[]
): string[] | undefined {
  if (base === head || changes.some(({ path, kind }) => path === file && kind === 'declared'))
    return undefined;
  const [before, after] = [valueAt(base, file, keys), valueAt(head, file, keys)];
  if (!before || !after) return undefined;
  return Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}
