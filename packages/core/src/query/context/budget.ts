import type { Outline } from '../../model/outline';
import type { Snapshot } from '../../model/snapshot';
import { formatOutline, outlinesOf } from '../outlines';
import type { ContextFile } from './context';

export interface Excerpt {
  readonly shown: 'source' | 'outline' | 'omitted';
  readonly text: string;
}

/** No tokenizer suits every model. Code runs to between three and four bytes a token, so this errs low. */
const BYTES_PER_TOKEN = 3;
/** Once this many files have found no room, the rest are not read. */
const MOST_OMISSIONS = 20;

const SKELETON = new Set(['import', 'export', 'function', 'class', 'method', 'attribute', 'route', 'model']);

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** Each file in turn gets its source if that fits, or else its outline. Headings count against the budget. */
export async function fitToBudget(
  files: readonly ContextFile[],
  snapshot: Snapshot,
  maxTokens: number,
): Promise<(ContextFile & Excerpt)[]> {
  const fitted: (ContextFile & Excerpt)[] = [];
  let room = maxTokens;
  let omissions = 0;
  for (const file of files) {
    const cost = (excerpt: Excerpt) => tokensIn(formatExcerpt({ ...file, ...excerpt }));
    let chosen: Excerpt = { shown: 'omitted', text: '' };
    for await (const excerpt of omissions < MOST_OMISSIONS ? excerptsOf(file.file, snapshot) : []) {
      if (cost(excerpt) > room) continue;
      chosen = excerpt;
      break;
    }
    if (chosen.shown === 'omitted') omissions++;
    room -= cost(chosen);
    fitted.push({ ...file, ...chosen });
  }
  return fitted;
}

export function formatExcerpt({ file, degree, shown, text }: ContextFile & Excerpt): string {
  return shown === 'omitted' ? '' : `==> ${file} (degree ${degree}, ${shown}) <==\n${text}\n\n`;
}

/** The fullest first. */
async function* excerptsOf(file: string, snapshot: Snapshot): AsyncGenerator<Excerpt> {
  const source = snapshot.read(file)?.replaceAll('\r\n', '\n');
  if (source === undefined) return;
  yield { shown: 'source', text: source.trimEnd() };
  const outline = (await outlinesOf(new Map([[file, source]]))).get(file)!;
  if ('items' in outline) {
    const text = formatOutline(skeletonOf(outline)) || formatOutline(outline);
    if (text) yield { shown: 'outline', text };
  }
}

function skeletonOf(outline: Outline): Outline {
  return { ...outline, items: outline.items.filter(({ kind }) => SKELETON.has(kind)) };
}
