import { isSnapshot, isSpec } from '../languages/javascript/extensions';
import { isProse, isToolConfig } from '../languages/javascript/file-roles';
import { languageOf } from '../languages/registry';

/** Nothing is built or generated from a test, its snapshot or prose, unless it asks for them by name. */
export function isIncidental(path: string): boolean {
  return isSpec(path) || isSnapshot(path) || isProse(path);
}

/** A file that a program may read without any import showing it. */
export function isData(path: string): boolean {
  return languageOf(path) === undefined && !isIncidental(path) && !isToolConfig(path);
}
