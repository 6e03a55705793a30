import { buildGraph } from '../graph/build';
import { languageOf } from '../languages/registry';
import type { SymbolNode } from '../model/graph';
import type { DecidedTest } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import { checkTest } from '../records/check';
import { RecordContext, type RecordsRequest } from '../records/context';
import type { TestRecord } from '../records/record';
import { changesBetween } from '../snapshot/compare';
import { Reach } from './reach';

export type UnrunFunction = Pick<SymbolNode, 'id' | 'file' | 'line'>;

interface Evidence {
  readonly test: string;
  /** The record that is true of the working tree, or else the latest. */
  readonly record: TestRecord | undefined;
  /** The record is true of the working tree, and saw all that the test did. */
  readonly isComplete: boolean;
}

/**
 * The changed and new functions that no test runs, by the records. One is listed only if no record shows it running,
 * and every test whose code leads to it has a record that still holds.
 */
export async function unrunFunctions(
  request: RecordsRequest,
  { base, head, changes }: Comparison,
  decisions: readonly DecidedTest[],
): Promise<UnrunFunction[]> {
  const { workspace, workingTree } = request;
  const context = new RecordContext(request);
  const targets = request.targets.filter((target) => target.kind === 'narrowable');
  const recorded = new Set(
    targets.filter((target) => !context.storeOf(target).isEmpty).map(({ language }) => language),
  );
  // Records speak of the working tree.
  if (recorded.size === 0 || changesBetween(head, workingTree).some(({ path }) => languageOf(path)))
    return [];

  const [before, after] = [await buildGraph(base, workspace), await buildGraph(head, workspace)];
  const changedFiles = new Set(
    changes.map(({ path }) => path).filter((path) => !languageOf(path)?.isTest(path)),
  );
  const changed = [...after.nodes.values()].filter(
    ({ id, kind, file, language, fingerprint }) =>
      (kind === 'function' || kind === 'method') &&
      changedFiles.has(file) &&
      recorded.has(language) &&
      before.nodes.get(id)?.fingerprint !== fingerprint,
  );
  if (changed.length === 0) return [];

  const evidence: Evidence[] = [];
  for (const { project, target: name, file, decision } of decisions) {
    const target = targets.find((each) => each.project === project && each.target === name);
    // A test that is proved not to observe the change runs none of it.
    if (!target || (!decision.runs && decision.by !== 'record')) continue;
    const { current } = await checkTest(target, file, context);
    const [latest] = context.storeOf(target).of(file);
    evidence.push({
      test: file,
      record: current ?? latest,
      isComplete: current?.result === 'passed' && current.gaps.length === 0,
    });
  }

  const reach = new Reach(after);
  const unrun: UnrunFunction[] = [];
  for (const { id, name, file, line, endLine, language } of changed) {
    const leading = new Set(reach.filesUsing([id, `${file}#${name.split('.')[0]}`]));
    if (evidence.some(({ test, isComplete }) => !isComplete && leading.has(test))) continue;
    const reader = await context.readerOf(language);
    const loadings = new Set(
      evidence.flatMap(({ record }) => record?.code.files.filter(([path]) => path === file) ?? []),
    );
    const lines = await Promise.all(Array.from(loadings, (loading) => reader?.linesThatRan(loading) ?? []));
    if (!lines.flat().some((ran) => ran >= line && ran <= endLine)) unrun.push({ id, file, line });
  }
  return unrun;
}
