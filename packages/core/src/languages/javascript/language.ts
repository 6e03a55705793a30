import type { Language } from '../../model/language';
import { EXTENSIONS, isTest } from './extensions';

export const javascript: Language = {
  name: 'javascript',
  extensions: EXTENSIONS,
  isTest,
  link: async (snapshot, workspace) => (await import('./link/cached')).cachedLink(snapshot, workspace),
  entryPoints: async (snapshot, workspace) =>
    (await import('./entry-points')).entryPoints(snapshot, workspace),
  breakages: async (path, text) => (await import('./breakages')).breakages(path, text),
  extract: async (extension, text) => (await import('./facts/extract')).extract(extension, text),
  outline: async (path, text) => (await import('./outline/outline')).outline(path, text),
  frames: async (trace) => (await import('./frames')).frames(trace),
  importsOf: async (...given) => (await import('./dependencies/imports')).importsOf(...given),
  judgesConfig: async (comparison, path) =>
    (await import('./select/manifests')).addedAliases(comparison, path) !== undefined,
  costs: async (request) => (await import('./select/costs')).costs(request),
  readRecords: async (request) => (await import('./records/reader')).openCodeReader(request),
  select: async (...given) => (await import('./select/select')).select(...given),
};
