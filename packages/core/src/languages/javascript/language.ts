import type { Language } from '../../model/language';
import { EXTENSIONS, isTest } from './extensions';

export const javascript: Language = {
  name: 'javascript',
  extensions: EXTENSIONS,
  isTest,
  extract: async (extension, text) => (await import('./facts/extract')).extract(extension, text),
} as Language;
