import type { Tree } from '@nx/devkit';
import { type JsonPath, valueAt } from '@nx-impact/core/editing';

/** A value in one of the tree's JSON files. */
export interface Place {
  readonly file: string;
  readonly path: JsonPath;
}

export function readAt<Value>(tree: Tree, { file, path }: Place): Value | undefined {
  return valueAt(tree.read(file, 'utf8') ?? '', path) as Value | undefined;
}

/** Nx's own `updateJson` would drop comments, line endings and layout. */
export function editAt(
  tree: Tree,
  { file, path }: Place,
  edit: (text: string, path: JsonPath) => string,
): void {
  tree.write(file, edit(tree.read(file, 'utf8')!, path));
}

export function inside({ file, path }: Place, ...keys: JsonPath): Place {
  return { file, path: [...path, ...keys] };
}

export function parentOf({ file, path }: Place): Place {
  return { file, path: path.slice(0, -1) };
}
