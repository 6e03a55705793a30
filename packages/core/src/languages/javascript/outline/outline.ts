import { extname } from 'node:path';
import type { Outline, OutlineItem } from '../../../model/outline';
import { parse } from '../facts/parse';
import { declarations } from './declarations';
import { flows } from './flows';
import { models } from './models';
import { modules } from './modules';
import { placesIn, type Recogniser } from './places';
import { routes } from './routes';
import { uses } from './uses';

const LONGEST_TEXT = 160;

const recognisers: readonly Recogniser[] = [modules, declarations, routes, models, uses, flows];

/** Throws on a syntax error. */
export function outline(path: string, text: string): Outline {
  const { program, locate } = parse(extname(path), text);
  const found = placesIn(program).flatMap((place) =>
    recognisers.flatMap((recognise) =>
      recognise(place, text).map((item) => ({ start: place.node.start, scope: place.scope, ...item })),
    ),
  );
  const items = new Map<string, OutlineItem>();
  for (const { kind, name, signature, start, scope } of found.sort((a, b) => a.start - b.start)) {
    // What a function repeats is listed once, and a type once in the file.
    const key = JSON.stringify([kind, name, signature, kind !== 'type-reference' && scope]);
    if (items.has(key)) continue;
    const [line] = locate(start);
    items.set(key, { kind, name: oneLine(name), ...(signature && { signature: oneLine(signature) }), line });
  }
  return { file: path, language: 'javascript', items: [...items.values()] };
}

function oneLine(text: string): string {
  const line = text
    .replace(/\s+/g, ' ')
    .replace(/(\(|(?<=\w)<) /g, '$1')
    .replace(/,? \)|, >/g, (closer) => closer.slice(-1))
    .replace(/, }/g, ' }')
    .trim();
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT - 1)}…` : line;
}
