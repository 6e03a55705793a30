// Where test files share a global scope, records may show that none leaves anything in it. An edit can change that.
// The task watches for it, and this foresees it, so that a selection which is only printed says so too.
import { loadFacts } from '../facts/load';
import { isSource, isSpec } from '../languages/javascript/extensions';
import type { ModuleFacts, Unit } from '../languages/javascript/facts/model';
import type { Comparison, Snapshot } from '../model/snapshot';
import { linesMatching } from '../snapshot/search';

/** These are POSIX expressions that JavaScript reads alike. */
const SHARED = '(process|globalThis|global|window|self|document|prototype)';
const WRITES = [
  `(^|[^A-Za-z0-9_$])${SHARED}[^=;,(]*[^=!<>]=([^=>]|$)`,
  `delete +\\(?${SHARED}`,
  `(assign|defineProperty|defineProperties|set|deleteProperty)\\( *([A-Za-z]*\\.)?${SHARED}`,
  'process\\.(chdir|on|once|umask)\\(|stubGlobal|stubEnv',
].join('|');

const wordsOf = (lines: readonly string[]): Set<string> =>
  new Set(lines.join('\n').match(/[\p{ID_Continue}$]+/gu));
const linesOf = (snapshot: Snapshot, path: string): string[] => (snapshot.read(path) ?? '').split(/\r?\n/);

/** A changed file that may write to what test files share. */
export interface SharedWrite {
  readonly path: string;
  readonly isNew: boolean;
  /** Set if it only calls an import for its effect: the specifier. A library keeps its state from one file to the next. */
  readonly library?: string;
}

/** The changes in which a line writes to shared state, touches code that does, or calls an import for its effect. */
export async function sharedWrites(
  { base, head, changes }: Comparison,
  workingTree: Snapshot,
): Promise<SharedWrite[]> {
  const paths = changes.map(({ path }) => path).filter(isSource);
  const writing = await linesMatching(workingTree, WRITES, []);
  const writers = [...writing.keys()].filter((path) => isSource(path) && !isSpec(path));
  const [factsOf, factsOfWriter] = [
    await loadFacts<ModuleFacts>(head, paths),
    await loadFacts<ModuleFacts>(workingTree, writers),
  ];
  const writingUnits = writers.flatMap((path) =>
    unitsAt(factsOfWriter(path), writing.get(path) ?? []).map((unit) => ({ path, unit })),
  );
  const namesOfWriters = wordsOf(writingUnits.map(({ unit }) => unit.name));
  const usedByWriters = wordsOf(
    writingUnits.flatMap(({ path, unit }) => linesOf(workingTree, path).slice(unit.line - 1, unit.endLine)),
  );

  return paths.flatMap((path): SharedWrite[] => {
    const [before, after] = [linesOf(base, path), linesOf(head, path)];
    const [old, current] = [new Set(before), new Set(after)];
    const added = after.flatMap((text, index) => (old.has(text) ? [] : [index + 1]));
    const [gained, lost] = [
      after.filter((text) => !old.has(text)),
      before.filter((text) => !current.has(text)),
    ];
    const [wordsGained, wordsLost] = [wordsOf(gained), wordsOf(lost)];
    const facts = factsOf(path);
    const isTouched = (name: string): boolean => wordsGained.has(name) !== wordsLost.has(name);
    const isValue = ({ kind }: Unit): boolean => kind === 'variable' || kind === 'enum';
    const writes =
      [...gained, ...lost].some((text) => new RegExp(WRITES).test(text)) ||
      [...namesOfWriters].some(isTouched) ||
      unitsAt(facts, added).some((unit) =>
        isValue(unit)
          ? usedByWriters.has(unit.name)
          : writingUnits.some((each) => each.path === path && each.unit.name === unit.name),
      );
    const change = { path, isNew: !base.files.has(path) };
    if (writes) return [change];
    const called = calledForEffect(facts, gained).filter(({ name }) => isTouched(name));
    return called.map(({ library }) => ({ ...change, library }));
  });
}

/** The innermost declarations or members that hold these lines. */
function unitsAt(facts: ModuleFacts | object | undefined, lines: readonly number[]): Unit[] {
  const units = facts && 'units' in facts ? facts.units : [];
  return lines.flatMap((number) => {
    const holds = ({ line, endLine }: Unit): boolean => line <= number && number <= endLine;
    return units.filter(holds).map((unit) => unit.members?.find(holds) ?? unit);
  });
}

/** The imports that may be of packages, and that start a statement on these lines. */
function calledForEffect(
  facts: ModuleFacts | object | undefined,
  lines: readonly string[],
): { name: string; library: string }[] {
  if (!facts || !('imports' in facts)) return [];
  const starts = new Set(
    lines.flatMap((text) =>
      Array.from(text.matchAll(/(?:^|;|(?<!\$)\{)\s*(?:await\s+)?([\w$]+)[.(]/g), ([, name]) => name),
    ),
  );
  return facts.imports.flatMap(([name, { to }]) => {
    const library = typeof to === 'number' ? facts.requests[to]?.specifier : undefined;
    return library && starts.has(name) && !/^(\.|vitest$)/.test(library) ? [{ name, library }] : [];
  });
}
