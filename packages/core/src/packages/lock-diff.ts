import { posix } from 'node:path';
import { memoise } from '../model/memoise';
import type { Difference } from '../model/packages';
import { anyOf, type Lock, type Package } from './lock';

export interface LockDiff {
  readonly any: boolean;
  /** `folder` is relative to the lockfile's. */
  changeOf(folder: string, name: string): Difference | undefined;
  has(name: string): boolean;
  /** A difference in the package itself that the lockfile's own folder gets, whatever it depends on. */
  upgradeOf(name: string): Difference | undefined;
  /** For code that gets whichever copy was hoisted. */
  changeOfAnyCopy(name: string): Difference | undefined;
  /** For code that puts a name together. */
  changeOfAnyName(accepts: (name: string) => boolean): Difference | undefined;
}

/** A difference, or else the peers that remain to be checked. */
type Verdict = Difference | Set<string>;

/** `touched`: by name, packages that differ although the lockfile does not show it, as after an edit to a patch. */
export function diffLocks(
  file: string,
  base: Lock,
  head: Lock,
  touched: ReadonlyMap<string, Difference>,
): LockDiff {
  const [hoistedBefore, hoistedAfter] = [hoisting(base), hoisting(head)];
  const verdicts = new Map<Package | undefined, Map<Package | undefined, Verdict>>();

  function verdictOf(folder: string, name: string) {
    let [before, after] = [declared(base, folder, name), declared(head, folder, name)];
    if (!before && !after) [before, after] = [hoistedBefore.get(name), hoistedAfter.get(name)];
    const known = verdicts.get(before) ?? new Map<Package | undefined, Verdict>();
    const verdict = known.get(after) ?? compare(file, before, after, touched);
    verdicts.set(before, known.set(after, verdict));
    return verdict;
  }

  const changeOfAnyCopy = memoise((name: string): Difference | undefined => {
    const verdict =
      touched.get(name) ?? compare(file, hoistedBefore.get(name), hoistedAfter.get(name), touched);
    return verdict instanceof Set ? undefined : verdict;
  });

  return {
    has: (name) => hoistedAfter.has(name),
    upgradeOf(name) {
      const [before, after] = [declared(base, '.', name), declared(head, '.', name)];
      const note = (before ?? after) && noteOn(before, after);
      return touched.get(name) ?? (note ? { file, note } : undefined);
    },
    changeOfAnyCopy,
    changeOfAnyName(accepts) {
      for (const name of new Set([...hoistedAfter.keys(), ...hoistedBefore.keys(), ...touched.keys()])) {
        // Declarations hold no code to load, and the source of a workspace package is analysed instead.
        const isLinked = (hoistedAfter.get(name) ?? hoistedBefore.get(name))?.version.startsWith(
          'workspace:',
        );
        if (!accepts(name) || name.startsWith('@types/') || isLinked) continue;
        const verdict = changeOfAnyCopy(name) ?? verdictOf('.', name);
        if (!(verdict instanceof Set)) return verdict;
      }
      return undefined;
    },
    any: touched.size > 0 || summaryOf(base) !== summaryOf(head),
    changeOf(folder, name) {
      const names = new Set([name]);
      for (const next of names) {
        const verdict = touched.get(next) ?? verdictOf(folder, next);
        if (verdict instanceof Set) verdict.forEach((peer) => names.add(peer));
        else return next === name ? verdict : { ...verdict, note: `${verdict.note}, for a peer of ${name}` };
      }
      return undefined;
    },
  };
}

/** Walks both trees in step, so a package that only moved, or whose key was respelled, is the same. */
function compare(
  file: string,
  before: Package | undefined,
  after: Package | undefined,
  touched: ReadonlyMap<string, Difference>,
): Verdict {
  const top = (after ?? before)?.name;
  const peers = new Set<string>();
  const seen = new Map<Package, Set<Package>>();
  const queue = top === undefined ? [] : [[before, after]];
  for (const [old, now] of queue) {
    const { name } = (now ?? old)!;
    const note = noteOn(old, now);
    const difference = touched.get(name) ?? (note && { file, note });
    if (difference)
      return name === top ? difference : { ...difference, note: `${difference.note}, used by ${top}` };
    if (!old || !now || seen.get(old)?.has(now)) continue;
    seen.set(old, (seen.get(old) ?? new Set<Package>()).add(now));
    for (const peer of [...old.peers, ...now.peers]) peers.add(peer);
    for (const key of new Set([...old.dependencies.keys(), ...now.dependencies.keys()])) {
      queue.push([old.dependencies.get(key), now.dependencies.get(key)]);
    }
  }
  return peers;
}

function noteOn(old: Package | undefined, now: Package | undefined) {
  if (!old || !now) return old ? `${old.name} ${old.version} removed` : `${now!.name} ${now!.version} added`;
  if (old.name !== now.name) return `${old.name} ${old.version} → ${now.name} ${now.version}`;
  if (old.version !== now.version) return `${now.name} ${old.version} → ${now.version}`;
  return old.source === now.source ? undefined : `${now.name} ${now.version} has other content`;
}

/** The copy that code in a folder gets by a name which a manifest at or above it declares. */
export function declared(lock: Lock, from: string, name: string): Package | undefined {
  for (let folder = from; ; folder = posix.dirname(folder)) {
    const found = lock.importers.get(folder)?.get(name);
    if (found || folder === '.') return found;
  }
}

/** Code may import a package that it does not declare, and get whichever copy was hoisted. */
function hoisting(lock: Lock): Map<string, Package | undefined> {
  const copies = new Map<string, Set<Package>>();
  const add = (copy: Package, name: string) =>
    copies.set(name, (copies.get(name) ?? new Set<Package>()).add(copy));
  for (const installed of lock.packages) {
    add(installed, installed.name);
    installed.dependencies.forEach(add);
  }
  for (const dependencies of lock.importers.values()) dependencies.forEach(add);
  return new Map([...copies].map(([name, each]) => [name, anyOf(name, each)]));
}

function summaryOf(lock: Lock) {
  const label = ({ name, version, source }: Package) => `${name}@${version} ${source}`;
  const line = (owner: string, dependencies: ReadonlyMap<string, Package>) =>
    `${owner}: ${[...dependencies].map(([name, installed]) => `${name}=${label(installed)}`).sort()}`;
  const lines = [
    ...lock.packages.map((installed) =>
      line(`${label(installed)} ${installed.peers}`, installed.dependencies),
    ),
    ...[...lock.importers].filter(([, own]) => own.size > 0).map(([folder, own]) => line(folder, own)),
  ];
  return lines.sort().join('\n');
}
