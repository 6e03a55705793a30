import type { Resolution } from '../../../model/resolution';
import type { Request, Target } from '../facts/model';

/**
 * One import or export on the way from a name to its declaration. The route is part of the name's meaning: mocks and
 * spies attach to the modules on it, and its forms decide whether a value arrives at all, and when it is copied.
 */
export interface Hop {
  /** The file in which the import or export is written. */
  readonly file: string;
  /** Left out for the export of a name of the file itself. */
  readonly request?: Request;
  /** What the request leads to, as `moduleName` gives it. */
  readonly module?: string;
  /** The export that is asked for, or `*` for the namespace. */
  readonly name?: string;
  readonly form?: Target['form'];
  /** The name is passed on by `export *`, and is not written here. */
  readonly isStar?: true;
}

/** A name for what a request leads to, which is the same from whichever file it is made. */
export function moduleName({ specifier }: Request, resolution: Resolution): string {
  return 'path' in resolution ? resolution.path : specifier.replace(/^node:/, '');
}

export function printRoute(route: readonly Hop[]): string {
  let print = '';
  for (const { request, module, name, form } of route) {
    // A query and attributes choose what a file is loaded as.
    const query = request?.specifier.split('?')[1] ?? '';
    print += ` <${request?.style} ${form} ${module}${query && `?${query}`}${request?.attributes ?? ''}#${name}`;
  }
  return print;
}

/** Whether the compiler erases an import or export on the way, so that no value arrives. */
export function isErasedRoute(route: readonly Hop[]): boolean {
  return route.some(({ form }) => form === 'type');
}
