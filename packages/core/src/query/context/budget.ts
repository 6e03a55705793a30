import type { Outline } from '../../model/outline';
import type { Snapshot } from '../../model/snapshot';
import { formatOutline, outlinesOf } from '../outlines';
import type { ContextFile } from './context';
import { linesAround } from './excerpt';

export interface Excerpt {
  readonly shown: 'source' | 'excerpt' | 'outline' | 'omitted';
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

/**
 * Each file in turn gets the fullest that fits of its source, the lines around those in the trace, and its outline.
 * Headings count against the budget.
 */
export async function fitToBudget(
  files: readonly ContextFile[],
  snapshot: Snapshot,
  maxTokens: number,
): Promise<(ContextFile & Excerpt)[]> {
  const fitted: (ContextFile & Excerpt)[] = [];
  let room = maxTokens;
  let omissions = 0;
  // A long test must not crowd out the frames that follow it, so the room for their lines is held back.
  const claims = files.map((file) => leastCostOf(file, snapshot));
  let heldBack = claims.reduce((sum, claim) => sum + claim, 0);
  for (const [i, file] of files.entries()) {
    const cost = (excerpt: Excerpt) => costOf(file, excerpt);
    const claim = claims[i] ?? 0;
    heldBack -= claim;
    const share = Math.min(room, Math.max(claim, room - heldBack));
    let chosen: Excerpt = { shown: 'omitted', text: '' };
    for await (const excerpt of omissions < MOST_OMISSIONS ? excerptsOf(file, snapshot) : []) {
      if (cost(excerpt) > share) continue;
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

function costOf(file: ContextFile, excerpt: Excerpt): number {
  return tokensIn(formatExcerpt({ ...file, ...excerpt }));
}

/** What it takes to show the lines that the trace names. */
function leastCostOf(file: ContextFile, snapshot: Snapshot): number {
  const texts = file.lines.length > 0 ? textsOf(file, snapshot) : [];
  return texts.length > 0 ? Math.min(...texts.map((excerpt) => costOf(file, excerpt))) : 0;
}

function textsOf({ file, lines }: ContextFile, snapshot: Snapshot): Excerpt[] {
  const source = snapshot.read(file)?.replaceAll('\r\n', '\n').trimEnd();
  if (source === undefined) return [];
  const whole: Excerpt = { shown: 'source', text: source };
  const around = linesAround(source, lines);
  return around ? [whole, { shown: 'excerpt', text: around }] : [whole];
}

/** The fullest first. */
async function* excerptsOf(context: ContextFile, snapshot: Snapshot): AsyncGenerator<Excerpt> {
  const { file } = context;
  const texts = textsOf(context, snapshot);
  yield* texts;
  const source = texts[0]?.text;
  if (source === undefined) return;
  const outline = (await outlinesOf(new Map([[file, source]]))).get(file)!;
  if ('items' in outline) {
    const text = formatOutline(skeletonOf(outline)) || formatOutline(outline);
    if (text) yield { shown: 'outline', text };
  }
}

function skeletonOf(outline: Outline): Outline {
  return { ...outline, items: outline.items.filter(({ kind }) => SKELETON.has(kind)) };
}
