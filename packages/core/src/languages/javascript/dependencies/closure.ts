import { isSource } from '../extensions';
import type { Unit } from '../facts/model';
import { addedLoadsOf } from './added-loads';
import { isPassive } from './describe-load';
import { reachesOut } from './link-library';
import type { LoadedFacts } from './loaded-facts';
import { meaningOf, type View } from './view';

/** Past this depth, one round for all files costs less than a round for each level. */
const MAX_ROUNDS = 40;

/** Where one file leads directly, whichever of its code runs and whatever has changed. */
export interface Neighbours {
  readonly imported: string[];
  /** These are its mocks, and the modules that it names by a path. */
  readonly named: string[];
  /** It can observe a change to code that it does not lead to. */
  openEnded: boolean;
}

export type Closure = ReadonlyMap<string, Neighbours>;

/** Loads the facts of every file that the roots can lead to. */
export async function loadClosure(
  view: View,
  facts: LoadedFacts,
  roots: Iterable<string>,
  known?: (file: string) => Neighbours | undefined,
): Promise<Closure> {
  const closure = new Map<string, Neighbours>();
  let level = new Set(roots);
  for (let round = 0; level.size > 0; round++) {
    await facts.load(round === MAX_ROUNDS ? view.files.snapshot.files.keys() : level);
    const next = new Set<string>();
    const found = Array.from(level, (file) => [file, known?.(file) ?? neighboursOf(view, file)] as const);
    for (const [file, neighbours] of found) closure.set(file, neighbours);
    for (const [, { imported, named }] of found) {
      for (const other of imported.concat(named)) if (!closure.has(other)) next.add(other);
    }
    level = next;
  }
  return closure;
}

/** The goals, and the files that lead to one. */
export function leadingTo(
  closure: Closure,
  isGoal: (file: string, openEnded: boolean) => boolean,
): Set<string> {
  const found = new Set<string>();
  const dependents = new Map<string, string[]>();
  for (const [file, { imported, named, openEnded }] of closure) {
    if (isGoal(file, openEnded)) found.add(file);
    for (const other of imported.concat(named)) {
      const known = dependents.get(other) ?? [];
      known.push(file);
      dependents.set(other, known);
    }
  }
  for (const file of found) for (const dependent of dependents.get(file) ?? []) found.add(dependent);
  return found;
}

function neighboursOf(view: View, file: string): Neighbours {
  const { program, files, settings } = view;
  const facts = program.module(file)?.facts;
  const found: Neighbours = { imported: [], named: [], openEnded: !facts && !isPassive(file) };
  facts?.requests.forEach((request, index) => {
    if (!meaningOf(view, request)) return;
    const resolution = program.resolve(file, index);
    const path = resolution.kind === 'file' ? resolution.path : undefined;
    if (path) found.imported.push(path);
    found.named.push(...files.mocksOf(request, path, settings.mockRoots));
    found.openEnded ||= resolution.kind === 'generated' || resolution.kind === 'unresolved';
    found.openEnded ||= request.computed === true && resolution.kind !== 'package';
    const isUsed = request.loads !== 'never' && request.loads !== 'if-kept';
    if (!isUsed || resolution.kind === 'file') return;
    if (reachesOut(view, { file, specifier: request.specifier, resolution })) found.openEnded = true;
  });
  for (const { to } of addedLoadsOf(view, file)) {
    if (to.kind === 'file' && isSource(to.path)) found.imported.push(to.path);
    found.openEnded ||= to.kind === 'generated';
  }
  const add = ({ paths = [], runsUnknownCode, loadsUnknownFile, signs, members }: Unit): void => {
    found.openEnded ||= Boolean(runsUnknownCode ?? loadsUnknownFile ?? signs?.includes('connects'));
    for (const mention of paths) {
      const { modules, configs, readsCode, vast, built } = files.named(file, mention, program.resolver);
      for (const module of [...modules, ...configs]) found.named.push(module);
      found.openEnded ||= vast || readsCode || built.length > 0;
    }
    members?.forEach(add);
  };
  facts?.units.forEach(add);
  return found;
}
