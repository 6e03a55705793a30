import { posix } from 'node:path';
import type ignore from 'ignore';
import { memoise } from '../../../model/memoise';
import { foldersUpFrom, type Tree } from './tree';

/** Whether the revision's `.gitignore` files cover a path, which need not exist. */
export function ignoreTest(tree: Tree): (path: string) => boolean {
  const rulesIn = memoise((folder: string) => {
    const text = tree.text(posix.join(folder, '.gitignore'));
    return text === undefined
      ? undefined
      : (require('ignore') as typeof ignore)({ ignorecase: false }).add(text);
  });
  return (path) => {
    if (path === '.' || path === './') return false;
    for (const folder of foldersUpFrom(posix.dirname(path))) {
      const verdict = rulesIn(folder)?.test(folder === '.' ? path : path.slice(folder.length + 1));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  };
}
