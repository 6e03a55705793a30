import { statSync } from 'node:fs';
import {
  emptyDocument,
  joinGraphs,
  type Layout,
  layoutOf,
  mergeGraphs,
  parseExport,
  serialise,
  writeExport,
} from '@nx-impact/core/export';
import { UserError } from '@nx-impact/core/model';
import { deliver } from './export';
import { readInput } from './read-input';

interface Flags {
  readonly out?: string;
  readonly lines?: boolean;
  readonly ancestor?: string;
}

/** Near the longest string that Node can hold. */
const SIZE_LIMIT = 500_000_000;

export async function merge(files: readonly string[], { ancestor, out, lines }: Flags): Promise<void> {
  if (ancestor !== undefined && files.length !== 2) {
    throw new UserError('A three-way merge takes two graphs besides --ancestor: ours, then theirs.');
  }
  if (out !== undefined && out !== '-' && !files.includes(out)) await refuseToOverwrite(out);
  const texts = await Promise.all(files.map((file) => readInput(file, SIZE_LIMIT)));
  const documents = texts.map((text, i) => parseExport(text, files[i]!));
  const chosen = lines === undefined ? undefined : lines ? 'lines' : 'compact';
  const [ours, theirs] = texts.map(layoutOf) as [Layout, Layout];
  if (ancestor === undefined) return deliver(serialise(joinGraphs(documents), chosen ?? ours), out);

  // Git passes an empty ancestor when both sides added the file.
  const before = await readInput(ancestor, SIZE_LIMIT);
  const base = before ? parseExport(before, ancestor) : emptyDocument;
  const layout = chosen ?? (before && layoutOf(before) === ours ? theirs : ours);
  const text = serialise(mergeGraphs(base, documents[0]!, documents[1]!), layout);
  // As a driver it says nothing, since the names are those of git's temporary files.
  if (out === files[0]) writeExport(out!, text);
  else deliver(text, out);
}

/** Only an earlier graph may be replaced, or an empty file such as `mktemp` makes. */
async function refuseToOverwrite(out: string): Promise<void> {
  const stats = statSync(out, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return;
  const refusal = new UserError(
    `${out} exists and is not an exported graph: choose another path for --out, or delete it.`,
  );
  if (!stats.isFile()) throw refusal;
  const text = await readInput(out, SIZE_LIMIT);
  try {
    parseExport(text, out);
  } catch {
    throw refusal;
  }
}
