import { extname } from 'node:path';
import { Pool } from '../facts/pool';
import { languageOf } from '../languages/registry';
import { bundlePath } from '../model/installation';
import type { Unparsed } from '../model/language';
import type { Outline, OutlineItem } from '../model/outline';

export const OUTLINE_SIZE_LIMIT = 5_000_000;

let pool: Pool | undefined;

/** Outlines texts, given by path. A parser that crashes or hangs takes only a child process with it. */
export async function outlinesOf(
  texts: ReadonlyMap<string, string>,
): Promise<Map<string, Outline | Unparsed>> {
  const outlines = new Map<string, Outline | Unparsed>();
  const jobs = [];
  for (const [file, text] of texts) {
    if (!languageOf(file)) outlines.set(file, { unparsed: 'its language is not supported' });
    else if (text.length > OUTLINE_SIZE_LIMIT)
      outlines.set(file, { unparsed: `it is over ${OUTLINE_SIZE_LIMIT / 1e6} MB` });
    else jobs.push({ file, text, extension: extname(file) });
  }
  const answers = await (pool ??= new Pool(bundlePath('outline-worker'))).run(jobs);
  jobs.forEach(({ file }, i) => {
    const answer = answers[i]!;
    outlines.set(
      file,
      'json' in answer ? { ...JSON.parse(answer.json), file } : { unparsed: answer.failure },
    );
  });
  return outlines;
}

const sections: Record<OutlineItem['kind'], string> = {
  import: 'imports',
  export: 'exports',
  class: 'declarations',
  function: 'declarations',
  method: 'declarations',
  attribute: 'declarations',
  decorator: 'decorators',
  route: 'routes',
  model: 'models',
  'main-guard': 'main guards',
  call: 'calls',
  'type-reference': 'type references',
  throw: 'throws',
  'dynamic-import': 'dynamic imports',
  flow: 'data flow',
};

/** An outline as text: one section for each kind of item, one item to a line. */
export function formatOutline({ items }: Outline): string {
  const width = String(items.at(-1)?.line).length;
  return [...new Set(Object.values(sections))]
    .flatMap((title) => {
      const lines = items
        .filter(({ kind }) => sections[kind] === title)
        .map((item) => `  ${String(item.line).padStart(width)}  ${describe(item)}`);
      return lines.length > 0 ? [title, ...lines] : [];
    })
    .join('\n');
}

/** A signature that shows the name stands alone. Members are indented under their owner. */
function describe({ kind, name, signature }: OutlineItem): string {
  const parts = sections[kind] === 'declarations' ? name.split('.') : [name];
  const own = parts.pop()!;
  const text = signature?.includes(own) ? signature : [own, signature].filter(Boolean).join(': ');
  return '  '.repeat(parts.length) + text;
}
