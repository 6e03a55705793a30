import { extname } from 'node:path';
import type { Language } from '../model/language';
import { javascript } from './javascript/language';

export const languages: readonly Language[] = [javascript];

const byExtension = new Map(
  languages.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extname(path));
}
