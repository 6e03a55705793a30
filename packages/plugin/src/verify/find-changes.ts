import { languageOf } from '@nx-impact/core/graph';
import type { SymbolNode } from '@nx-impact/core/model';
import {
  compareSurveys,
  NOTHING,
  notVerified,
  type Both,
  type ChangedFunction,
  type Definition,
  type Judgement,
  type Survey,
} from '@nx-impact/core/verify';
import type { VerifiedFunction } from './result';
import type { ReadRevision } from './revisions';

export interface Changes {
  /** The functions to run. Those whose own file changed come first. */
  readonly candidates: readonly ChangedFunction[];
  /** The functions whose verdict needs no run. */
  readonly settled: readonly VerifiedFunction[];
  readonly surveys: readonly Both<Survey>[];
}

const NEW = notVerified('new', 'It is new, so there is nothing to compare it with.');
const REMOVED = notVerified('removed', 'It was removed.');
const ENCLOSED = notVerified('no-inputs', 'It is part of an expression, and cannot be called by itself.');

export function isProductCode(file: string): boolean {
  const language = languageOf(file);
  return language !== undefined && !language.isTest(file) && !/\.d\.[cm]?ts$/.test(file);
}

/** The functions that changed in these files, and those that use a constant which changed there. */
export async function findChanges(files: readonly string[], revisions: Both<ReadRevision>): Promise<Changes> {
  const candidates: ChangedFunction[] = [];
  const settled: VerifiedFunction[] = [];
  const surveys = new Map<string, Both<Survey>>();
  const touchedLines = new Map<string, number[]>();
  const read = (revision: ReadRevision, file: string) =>
    revision.snapshot.files.has(file) ? revision.read(file) : NOTHING;

  const all = new Set(files);
  for (const file of all) {
    const [old, next] = [await read(revisions.old, file), await read(revisions.new, file)];
    if (typeof old === 'string' || typeof next === 'string') {
      settled.push(...fromGraphs(file, revisions, String(typeof next === 'string' ? next : old)));
      continue;
    }
    surveys.set(file, { old, new: next });
    for (const name of compareSurveys({ old, new: next }).values) {
      for (const use of revisions.new.reach.usesOf(`${file}#${name}`)) {
        if (use.file === file || !isProductCode(use.file) || use.ambiguous) continue;
        touchedLines.set(use.file, [...(touchedLines.get(use.file) ?? []), use.line]);
        all.add(use.file);
      }
    }
  }

  for (const [file, pair] of surveys) {
    const { changed, added, removed } = compareSurveys(pair, touchedLines.get(file));
    const settle =
      (judgement: Judgement) =>
      ({ name, line }: Definition) =>
        settled.push({ id: `${file}#${name}`, file, line, ...judgement });
    added.filter(({ role }) => role !== 'enclosed').forEach(settle(NEW));
    removed.filter(({ role }) => role !== 'enclosed').forEach(settle(REMOVED));
    for (const each of changed) {
      const { old, new: next } = each.versions;
      if (old.role === 'enclosed' || next.role === 'enclosed') settle(ENCLOSED)(next);
      else
        candidates.push({
          ...each,
          id: `${file}#${next.name}`,
          file,
          language: languageOf(file)?.name ?? '',
        });
    }
  }
  return { candidates, settled, surveys: [...surveys.values()] };
}

/** For a file that cannot be run, the symbol graph still knows which functions changed. */
function fromGraphs(file: string, revisions: Both<ReadRevision>, obstacle: string): VerifiedFunction[] {
  const functionsIn = ({ graph }: ReadRevision) =>
    [...graph.nodes.values()].filter(
      (node) => node.file === file && (node.kind === 'function' || node.kind === 'method'),
    );
  const verdictOf = ({ id, line }: SymbolNode, judgement: Judgement) => ({ id, file, line, ...judgement });
  const isUnparsed = Object.values(revisions).some(({ graph }) =>
    graph.unparsed.some((each) => each.file === file),
  );
  const cannotRun = notVerified(isUnparsed ? 'does-not-load' : 'language', obstacle);
  const [old, next] = [revisions.old.graph.nodes, revisions.new.graph.nodes];
  const changed = functionsIn(revisions.new).filter(
    ({ id, fingerprint }) => old.get(id)?.fingerprint !== fingerprint,
  );
  const removed = functionsIn(revisions.old).filter(({ id }) => !next.has(id));
  return [
    ...changed.map((node) => verdictOf(node, old.has(node.id) || isUnparsed ? cannotRun : NEW)),
    ...removed.map((node) => verdictOf(node, isUnparsed ? cannotRun : REMOVED)),
  ];
}
