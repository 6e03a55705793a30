import { join } from 'node:path';
import type { NapiResolveOptions, ResolverFactory } from 'oxc-resolver';
import { memoise, once } from '../../memoise';
import { sourceExtensions } from './probe';
import { fromRoot } from './tree';

/** What no revision holds, and so is the same for all: installed packages and ignored files. */
export interface Disk {
  /** The real folder of the package that code in `folder` gets by this name. It may lie outside the workspace. */
  installed(folder: string, name: string): string | undefined;
  /** The real file that a specifier names from `folder`. */
  find(folder: string, specifier: string, conditions?: readonly string[]): string | undefined;
}

export function openDisk(root: string): Disk {
  const common: NapiResolveOptions = { nodePath: false, extensions: [...sourceExtensions, '.json', '.node'] };
  const first = once(() => {
    const oxc = require('oxc-resolver') as { ResolverFactory: typeof ResolverFactory };
    // Most packages do not export their manifest.
    return new oxc.ResolverFactory({ ...common, exportsFields: [] });
  });
  const withConditions = memoise((names: string) =>
    first().cloneWithOptions({ ...common, conditionNames: names.split('\n') }),
  );
  const ask = (resolver: ResolverFactory, folder: string, specifier: string) => {
    const { path } = resolver.sync(join(root, folder), specifier);
    return path === undefined ? undefined : fromRoot(root, path);
  };
  const installedFor = memoise((folder: string) =>
    memoise((name: string) => {
      const manifest = ask(first(), folder, `${name}/package.json`);
      return manifest && (manifest.slice(0, -'/package.json'.length) || '.');
    }),
  );
  return {
    installed: (folder, name) => installedFor(folder)(name),
    find: (folder, specifier, conditions = []) =>
      ask(withConditions(conditions.join('\n')), folder, specifier),
  };
}
