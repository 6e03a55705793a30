import { groupBy, UserError } from '@nx-impact/core/model';
import { type ContextFile, contextOf, fitToBudget, formatExcerpt } from '@nx-impact/core/query';
import { compareRevisions } from '@nx-impact/core/snapshot';
import { counted } from '../reports/counted';
import { loadGraph, type LoadedGraph } from './load-graph';
import { printAnswer, printNote, section, type Printing } from './print';
import { readInput } from './read-input';

interface Flags extends Printing {
  readonly trace: string;
  readonly base?: string;
  readonly depth?: number;
  readonly maxTokens?: number;
}

const TRACE_SIZE_LIMIT = 20_000_000;

export async function context(flags: Flags): Promise<void> {
  const trace = await readInput(flags.trace, TRACE_SIZE_LIMIT);
  const loaded = await loadGraph();
  const changed = await changedFiles(loaded, flags.base);
  const files = await contextOf(loaded.graph, loaded.snapshot, {
    trace,
    projects: loaded.workspace.projects,
    changed,
    depth: flags.depth,
  });
  if (flags.maxTokens === undefined) return printAnswer(flags, { files }, () => describe(files));

  const fitted = await fitToBudget(files, loaded.snapshot, flags.maxTokens);
  if (flags.json) return printAnswer(flags, { files: fitted }, () => []);
  process.stdout.write(fitted.map(formatExcerpt).join(''));
  const omitted = fitted.filter(({ shown }) => shown === 'omitted').length;
  if (omitted > 0) printNote(`${counted(omitted, 'file')} did not fit in ${flags.maxTokens} tokens.`);
}

/** The change is only evidence, so a base that the user did not name may be missing. */
async function changedFiles({ snapshot, workspace }: LoadedGraph, base: string | undefined) {
  try {
    const { changes } = await compareRevisions(
      snapshot.root,
      { base, head: '' },
      workspace.defaultBase,
      snapshot,
    );
    return new Set(changes.map(({ path }) => path));
  } catch (error) {
    if (base || !(error instanceof UserError)) throw error;
    printNote(`Changed files are not ranked first. ${error.message}`);
    return new Set<string>();
  }
}

function describe(files: readonly ContextFile[]): string[] {
  const line = ({ file, lines, evidence, fanIn }: ContextFile) => {
    const notes = [...evidence, ...(fanIn > 0 ? [`imported by ${fanIn}`] : [])].join(', ');
    return file + (lines.length > 0 ? `:${lines.join(',')}` : '') + (notes && `  (${notes})`);
  };
  return [...groupBy(files, ({ degree }) => `Degree ${degree}`)]
    .flatMap(([title, same]) => section(title, same.map(line)))
    .slice(1);
}
