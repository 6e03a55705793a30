import { posix } from 'node:path';
import type { ResolutionSettings } from '../../../model/resolution';
import { mappedTargets } from './packages';
import type { Revision } from './revision';
import { aliasMatcher, isRelative, packageRequest } from './specifier';
import { pathsTargets, type Tsconfig } from './tsconfig';

const ROOT = '<root>/';

/** Where a specifier is written, and what applies there. */
export interface GlobOrigin {
  readonly folder: string;
  readonly conditions: readonly string[];
  readonly tsconfigs: readonly Tsconfig[];
}

/** Turns a glob that starts with an alias or a workspace package into globs from the workspace root. */
export function globResolver(
  { packages }: Revision,
  { aliases, modulePaths }: ResolutionSettings,
): (origin: GlobOrigin, glob: string) => string[] {
  const aliasOf = aliasMatcher(aliases);

  function viaManifest({ folder, conditions }: GlobOrigin, glob: string): string[] {
    const request = packageRequest(glob);
    const home = request && packages.homeOf(folder, request.name);
    const workspaceFolder = home?.kind === 'workspace' ? home.folder : undefined;
    const owner = glob.startsWith('#') ? packages.scopeOf(folder) : workspaceFolder;
    if (owner === undefined) return [];
    const entry = request?.subpath ?? glob;
    const mapped = mappedTargets(packages.manifest(owner) ?? {}, entry, conditions);
    return [...mapped, entry].filter(isRelative).map((target) => posix.join(owner, target));
  }

  function plain(origin: GlobOrigin, glob: string): string[] {
    if (glob.startsWith(ROOT)) return [glob.slice(ROOT.length)];
    if (isRelative(glob)) return [posix.join(origin.folder, glob)];
    const mapped = origin.tsconfigs.flatMap((config) => pathsTargets(config, glob)?.targets ?? []);
    const searched = [...modulePaths, ...origin.tsconfigs.flatMap(({ baseUrl }) => baseUrl ?? [])];
    return [...mapped, ...viaManifest(origin, glob), ...searched.map((folder) => posix.join(folder, glob))];
  }

  return (origin, glob) => [...new Set((aliasOf(glob) ?? [glob]).flatMap((each) => plain(origin, each)))];
}
