import { append } from '../symbol-table';
import type { Key, PartGraph } from './program';

/** All that a test depends on, nearest first, each with the part that led to it. */
export type Walk = ReadonlyMap<Key, Key | undefined>;

export function walk(program: PartGraph, root: Key): Walk {
  const reached = new Map<Key, Key | undefined>([[root, undefined]]);
  const mentioned = new Set<string>();
  const waiting = new Map<string, Key[]>();
  const add = (key: Key, from: Key) => reached.has(key) || reached.set(key, from);
  // A map's iterator also visits the entries that are added on the way.
  for (const key of reached.keys()) {
    const { uses, guarded = [], mentions = [] } = program.part(key);
    for (const used of uses) add(used, key);
    for (const name of mentions) {
      if (mentioned.has(name)) continue;
      mentioned.add(name);
      for (const released of waiting.get(name) ?? []) add(released, key);
    }
    for (const { key: candidate, by } of guarded) {
      if (by.some((name) => mentioned.has(name))) add(candidate, key);
      else for (const name of by) append(waiting, name, candidate);
    }
  }
  return reached;
}
