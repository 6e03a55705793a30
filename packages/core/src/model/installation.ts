import { dirname, join } from 'node:path';

/** The path of one of this package's bundles, such as a worker, from the source or from another bundle. */
export function bundlePath(name: string): string {
  return join(dirname(require.resolve('nx-impact/package.json')), 'dist', `${name}.js`);
}

/** A grammar that the build copies into this package, which spares users the native addon that comes with it. */
export function grammarPath(name: string): string {
  return join(dirname(bundlePath('cli')), 'grammars', `tree-sitter-${name}.wasm`);
}

/** Where everything disposable is kept for a workspace. */
export function cacheFolder(root: string): string {
  return join(root, '.nx', 'impact');
}
