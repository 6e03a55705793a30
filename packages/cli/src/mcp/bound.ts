import type { Fields } from './call';

/** About 14,000 tokens, which is below what common clients accept from a tool. */
export const MOST_BYTES = 42_000;

/** What was cut at one place of an answer, such as `tests` or `tests[].reason.chain`. */
interface Cut {
  readonly path: string;
  readonly shown: number;
  readonly total: number;
}

/** The answer with its lists cut to the greatest length that lets it fit. `truncated` names what was cut. */
export function bounded(answer: Fields): Fields {
  const fits = (candidate: Fields) => Buffer.byteLength(JSON.stringify(candidate)) <= MOST_BYTES;
  if (fits(answer)) return answer;
  // Texts are cut only if one item of each list is still too much.
  let characters = MOST_BYTES;
  while (characters > 1 && !fits(cutTo(answer, 1, characters))) characters >>= 1;
  let [fitting, tooMany] = [1, MOST_BYTES];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(cutTo(answer, middle, characters))) fitting = middle;
    else tooMany = middle;
  }
  return cutTo(answer, fitting, characters);
}

function cutTo(answer: Fields, items: number, characters: number): Fields {
  const cuts = new Map<string, Cut>();
  const note = (path: string, shown: number, total: number) => {
    if (total <= shown) return;
    const cut = cuts.get(path) ?? { path, shown: 0, total: 0 };
    cuts.set(path, { path, shown: cut.shown + shown, total: cut.total + total });
  };
  const cut = (value: unknown, path: string): unknown => {
    if (typeof value === 'string') {
      note(path, characters, value.length);
      return value.slice(0, characters);
    }
    if (Array.isArray(value)) {
      note(path, items, value.length);
      return value.slice(0, items).map((item) => cut(item, `${path}[]`));
    }
    if (typeof value !== 'object' || value === null) return value;
    const prefix = path && `${path}.`;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cut(inner, prefix + key)]));
  };
  const shorter = cut(answer, '') as Fields;
  return { truncated: [...cuts.values()], ...shorter };
}
