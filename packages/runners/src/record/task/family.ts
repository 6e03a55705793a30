// Joins the parts of a test with those of its children, and takes out what the family made for itself.
import { basename, dirname, sep } from 'node:path';
import type { Gap } from '@nx-impact/core/model';
import { type Event, type Part } from '../events';
import { packageOf } from '../process/callers';
import { ANOTHER_MACHINE } from '../process/watch-sockets';

/** These only compute, or make what they are handed faster. */
const SELF_CONTAINED_ADDONS =
  /^(bcrypt|argon2|@node-rs\/(argon2|bcrypt|crc32|xxhash).*|bufferutil|utf-8-validate|@msgpackr-extract\/.*|msgpackr-extract|re2|secp256k1|keccak|sodium-native|cpu-features|weak-napi|fsevents)$/;

/** Wherever tsx is loaded, it tries to tell a watcher in the parent process which files it compiles. */
const CHANNEL_OF_TSX = /^path .*[\\/]tsx-[^\\/]+[\\/]\d+\.pipe$/;

export function withDescendants(
  parts: readonly Part[],
  journals: ReadonlyMap<string, readonly Part[]>,
): Part[] {
  const children = parts.flatMap(({ events }) =>
    events.flatMap(({ kind, value }) => (kind === 'child' ? (journals.get(value) ?? []) : [])),
  );
  return children.length > 0 ? [...parts, ...withDescendants(children, journals)] : [...parts];
}

export function gapsOf(
  events: readonly Event[],
  journals: ReadonlyMap<string, readonly Part[]>,
  alsoServed: readonly string[],
): Gap[] {
  const served = new Set([
    ...alsoServed,
    ...events.filter(({ kind }) => kind === 'serve').map(({ value }) => value),
  ]);
  return events.flatMap(({ kind, value, gap, entries = 1 }): Gap[] => {
    if (kind === 'child' && (journals.get(value)?.length ?? 0) >= entries) return [];
    if (kind === 'connect' && !served.has(value) && !CHANNEL_OF_TSX.test(value)) {
      const peer = value === ANOTHER_MACHINE ? value : 'a server that it did not start';
      return [{ kind: 'socket', note: `connects to ${peer}` }];
    }
    if (kind === 'addon' && !SELF_CONTAINED_ADDONS.test(packageOf(value)))
      return [{ kind: 'addon', note: `calls ${addonOf(value)}` }];
    return gap ? [gap] : [];
  });
}

/**
 * The result gives the path that a use depends on, or nothing if the family had written it by then. If it only made
 * what was missing, as `mkdir` does, then the use depends on that being missing, and `onMissing` hears of it.
 */
export function originFinder(
  events: readonly Event[],
  onMissing: (path: string) => void,
): (path: string, time: number) => string | undefined {
  const writes = events.filter(({ kind }) => kind === 'write').sort((a, b) => b.time - a.time);
  const firstWrites = new Map(writes.map((write) => [write.value, write]));
  const links = events.filter(({ kind }) => kind === 'link');

  return (used, time) => {
    const link = links.find(({ value }) => `${used}${sep}`.startsWith(value + sep));
    const path = link?.found ? link.found + used.slice(link.value.length) : used;
    let missing: string | undefined;
    for (let above = path; writes.length > 0 && above !== dirname(above); above = dirname(above)) {
      const write = firstWrites.get(above);
      if (!write || write.time > time) continue;
      if (!write.found) return undefined;
      missing ??= above;
    }
    if (missing) onMissing(missing);
    return missing ? undefined : path;
  };
}

/** A package may copy its addon elsewhere before it loads it, as Nx does. */
function addonOf(path: string): string {
  return packageOf(path) ? `a native addon of ${packageOf(path)}` : `the native addon ${basename(path)}`;
}
