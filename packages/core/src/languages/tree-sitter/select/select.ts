import { extname } from 'node:path';
import { loadFacts } from '../../../facts/load';
import type { SelectRequest, SelectResult } from '../../../model/language';
import type { Loading } from '../../../model/loading';
import type { UntrackedChanges } from '../../../model/packages';
import type { Reason, Step } from '../../../model/selection';
import type { Comparison, Snapshot } from '../../../model/snapshot';
import type { Suite } from '../../../model/test-target';
import { projectFinder } from '../../../model/workspace';
import { memoise, once } from '../../../model/memoise';
import type { SourceFacts } from '../facts';
import { findCompiledFiles } from './compiled-files';
import { findOutputUse } from './outputs';
import { type Key, type Part, type PartGraph } from './program';
import { findReads } from './reads';
import { type Walk, walk } from './walk';

const signatureOf = ({ fingerprint, uses, guarded, reach }: Part) =>
  JSON.stringify([fingerprint, uses, guarded, reach]);

/**
 * Walks the head revision from each test, and compares each part with the base's. A part's signature includes
 * where it leads, so a test that meets no difference depends on the same things in both revisions.
 */
export async function compareWalks(
  request: SelectRequest,
  { outputs }: UntrackedChanges,
  extension: string,
  open: (snapshot: Snapshot) => Promise<PartGraph>,
): Promise<SelectResult> {
  const { comparison, suites } = request;
  if (comparison.changes.length === 0)
    return { observers: suites.map(() => new Map()), loadings: [], changedSymbols: [], warnings: [] };
  const [base, head] = [await open(comparison.base), await open(comparison.head)];
  const kinds = new Map(comparison.changes.map(({ path, kind }) => [path, kind]));
  const isDeclared = (path: string) => kinds.get(path) === 'declared';
  const isSource = (path: string) => extname(path) === extension;
  const isRewritten = (path: string) =>
    !isSource(path) || isDeclared(path) || base.tokensOf(path) !== head.tokensOf(path);
  const isData = (path: string) => !(kinds.get(path) === 'removed' ? base : head).explains(path);
  const isIgnored = (path: string) =>
    !kinds.has(path) && comparison.base.files.get(path)?.blob !== comparison.head.files.get(path)?.blob;

  /** The file to blame, if the part differs. */
  const changeIn = memoise((key: string): string | undefined => {
    const [before, after] = [base.part(key), head.part(key)];
    const declared = after.files.find(isDeclared);
    if (declared || signatureOf(before) === signatureOf(after)) return declared;
    const files = [...after.files, ...before.files];
    return files.find((file) => kinds.has(file)) ?? (files.some(isIgnored) ? undefined : (files[0] ?? '.'));
  });
  const compiledIn = findCompiledFiles(comparison, base, head, isRewritten);
  const loadTimeChanges = once(() => {
    // A hook that has gone is found only from the base.
    const loaded = [base, head].flatMap((each) =>
      each.allModules ? [...walk(each, each.allModules).keys()] : [],
    );
    return new Set(loaded.filter((key) => key !== head.allModules).map(changeIn));
  });
  const changesLoading = (path: string) => isSource(path) && loadTimeChanges().has(path);
  const readBy = findReads(request, head, { isData, isRewritten, changesLoading });

  /** From a part back to the test. */
  const chainOf = (reached: Walk, key: Key): Step[] => {
    const steps: Step[] = [];
    for (let to = key, from; (from = reached.get(to)) !== undefined; to = from) {
      const [{ files, line, symbol }, used] = [head.part(from), head.part(to)];
      // One symbol may be several parts, such as a class with and without its methods.
      if (symbol && symbol === used.symbol) continue;
      steps.push({ file: files[0] ?? '.', ...(symbol && { line, symbol }), note: used.note });
    }
    return steps;
  };
  const because = (reached: Walk, key: Key, kind: Reason['kind'], message: string, change: Step): Reason => ({
    kind,
    message,
    chain: [change, ...chainOf(reached, key)],
  });

  const projectOf = projectFinder(request.workspace.projects);
  const loadings: Loading[] = [];
  const observers = suites.map(({ project, target, suite }, index) => {
    const reasons = new Map<string, Reason>();
    const way = head.wayOf?.(suite) ?? project.name;
    const clashes = newClashes(base, head, suite);
    for (const test of suite.tests) {
      const root = head.rootOf(test, suite);
      const reached = walk(head, root);
      const keys = [...reached.keys()];
      const changed = keys.find(changeIn);
      const read = changed ? undefined : readBy(reached, project);
      const generated = changed || read ? undefined : findOutputUse(reached, head, outputs);
      const clash = clashes.find(([key]) => reached.has(key));
      if (changed) {
        const { kind, note, line, symbol } = head.part(changed);
        const file = changeIn(changed)!;
        const step = { file, ...(symbol && { line, symbol }), note: 'changed' };
        const isOwn = file === test && kinds.has(test);
        const message = isOwn ? 'has changed' : `${note}, which changed`;
        reasons.set(test, because(reached, changed, isOwn ? 'test-changed' : kind, message, step));
      } else if (read) {
        const kind = read.isNamed && head.part(read.key).kind !== 'widened' ? 'reads' : 'widened';
        const message = `${head.part(read.key).note}, which may read or run ${read.path}`;
        reasons.set(test, because(reached, read.key, kind, message, { file: read.path, note: 'changed' }));
      } else if (generated) {
        const { key, path, cause } = generated;
        const message = `${head.part(key).note}, which may use the generated ${path}`;
        reasons.set(test, because(reached, key, 'widened', message, cause));
      } else if (clash) {
        const [key, paths] = clash;
        const message = `loads one of ${paths.join(' and ')}, which now have the same name`;
        const step = { file: head.part(key).files[0] ?? test, note: 'has a new namesake' };
        reasons.set(test, because(reached, key, 'loads', message, step));
      }
      for (const [file, certain] of compiledIn(reached, root)) {
        const loader = { test, target, suite: index, isNear: projectOf(file) === projectOf(test) };
        loadings.push({ file, way, why: 'whose code changed', certain, loader });
      }
    }
    return reasons;
  });
  return { observers, loadings, ...(await describeChanges(comparison, [...kinds.keys()].filter(isSource))) };
}

/** A clash that the base had too is harmless, because the base is green. */
function newClashes(base: PartGraph, head: PartGraph, suite: Suite): [Key, readonly string[]][] {
  const known = base.clashesIn?.(suite);
  const clashes = [...(head.clashesIn?.(suite) ?? [])];
  return clashes.filter(([key, paths]) => paths.some((path) => !known?.get(key)?.includes(path)));
}

async function describeChanges({ base, head, changes }: Comparison, paths: readonly string[]) {
  const [before, after] = [
    await loadFacts<SourceFacts>(base, paths),
    await loadFacts<SourceFacts>(head, paths),
  ];
  const declared = new Set(changes.filter(({ kind }) => kind === 'declared').map(({ path }) => path));
  const changedSymbols = new Set<string>();
  const warnings: string[] = [];
  for (const path of paths) {
    const [old, now] = [before(path), after(path)].map((facts) => {
      const definitions = facts && 'definitions' in facts ? facts.definitions : [];
      return new Map(definitions.map(({ name, fingerprint }) => [`${path}#${name}`, fingerprint]));
    });
    for (const id of [...old!.keys(), ...now!.keys()]) {
      if (declared.has(path) || old!.get(id) !== now!.get(id)) changedSymbols.add(id);
    }
    const facts = after(path);
    if (facts && 'unparsed' in facts) {
      warnings.push(`${path} could not be analysed (${facts.unparsed}), so every test that loads it runs.`);
    }
  }
  return { changedSymbols: [...changedSymbols].sort(), warnings };
}
