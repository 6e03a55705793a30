import { extname } from 'node:path';
import type { Language } from '../model/language';
import { go } from './go/language';
import { java } from './java/language';
import { javascript } from './javascript/language';
import { php } from './php/language';
import { python } from './python/language';
import { ruby } from './ruby/language';
import { rust } from './rust/language';

export const languages: readonly Language[] = [javascript, python, go, rust, java, ruby, php];

const byExtension = new Map(
  languages.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extname(path));
}
