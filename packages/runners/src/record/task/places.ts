// Says where an absolute path lies, in terms that hold on another machine.
import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { attempt } from '@nx-impact/core/model';

export interface Place {
  /** From the workspace root. */
  readonly path: string;
  /** The folder of the installed package that holds it. */
  readonly package?: string | undefined;
}

const PACKAGE = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/.@][^/]*/;
/** Tools keep what they can make again in these. */
const DISPOSABLE =
  /^\.nx\/(impact|cache|workspace-data)(\/|$)|(^|\/)node_modules\/\.(cache|vite|vitest|(experimental-)?vitest-cache|vite-temp|tmp)(\/|$)/;

/** The result gives the place of a path and, if links lead elsewhere, that place too. Neither may lie outside. */
export function placeFinder(root: string): (path: string) => Place[] {
  const reals = new Map<string, string>();
  const realOf = (path: string): string => {
    const parent = dirname(path);
    const known = reals.get(path);
    if (known !== undefined || parent === path) return known ?? path;
    // The files of a package are many, and only its folder can be a link that matters.
    const isInPackage = PACKAGE.test(parent.replaceAll(sep, '/'));
    const resolved =
      isInPackage && !/node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+$/.test(path)
        ? undefined
        : attempt(() => realpathSync.native(path));
    const real = resolved ?? join(realOf(parent), basename(path));
    reals.set(path, real);
    return real;
  };
  const placeOf = (absolute: string): Place[] => {
    const path = relative(root, absolute).replaceAll(sep, '/') || '.';
    if (isAbsolute(path) || /^\.\.(\/|$)/.test(path) || DISPOSABLE.test(path)) return [];
    return [{ path, package: PACKAGE.exec(path)?.[0] }];
  };

  const places = new Map<string, Place[]>();
  return (path) => {
    const known = places.get(path);
    if (known) return known;
    const real = realOf(path);
    // The link to an installed package is the package manager's business.
    const named =
      real === path ? [] : placeOf(path).filter((place) => !/(^|\/)node_modules(\/|$)/.test(place.path));
    const found = [...placeOf(real), ...named];
    places.set(path, found);
    return found;
  };
}
