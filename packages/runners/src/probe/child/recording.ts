import type { Reads } from '../protocol';

/** What the current config has read so far. */
export const recording: { readonly [Kind in keyof Reads]: Set<string> } = {
  files: new Set(),
  consulted: new Set(),
  listedFolders: new Set(),
  variables: new Set(),
  packages: new Set(),
};

/** Vite bundles a config into a temporary file with such a name, and loads that. */
export const BUNDLED_CONFIG = /\.timestamp-[\w-]+\.[cm]?js\b/;

export function takeReads(): Reads {
  const take = (items: Set<string>) => {
    const taken = [...items].filter((item) => !BUNDLED_CONFIG.test(item)).sort();
    items.clear();
    return taken;
  };
  return {
    files: take(recording.files),
    consulted: take(recording.consulted),
    listedFolders: take(recording.listedFolders),
    variables: take(recording.variables),
    packages: take(recording.packages),
  };
}
