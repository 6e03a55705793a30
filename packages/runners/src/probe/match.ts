import { countBelow, type Snapshot } from '@nx-impact/core/model';
import { ROOT_MARK, type Pattern, type TestPatterns } from './protocol';

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export interface FileIndex {
  under(folder: string): readonly string[];
  /** The sorted files that any of the patterns finds. */
  matching(patterns: readonly TestPatterns[]): string[];
}

export function indexFiles(head: Snapshot): FileIndex {
  const paths = [...head.files.keys()].sort();
  const root = head.root.replaceAll('\\', '/');
  const compiled = new Map<string, RegExp>();

  function compile([source, flags]: Pattern): RegExp {
    const key = `${flags}/${source}`;
    if (!compiled.has(key))
      compiled.set(
        key,
        new RegExp(
          source.replaceAll(ROOT_MARK, () => escapeRegExp(root)),
          flags,
        ),
      );
    return compiled.get(key)!;
  }

  // `0` is the character after `/`.
  const under = (folder: string) =>
    folder === '.' ? paths : paths.slice(countBelow(paths, `${folder}/`), countBelow(paths, `${folder}0`));

  function find({ folders, absolute, containing, ...patterns }: TestPatterns): string[] {
    const [include, exclude] = [patterns.include.map(compile), patterns.exclude.map(compile)];
    const found = folders.flatMap((folder) =>
      under(folder).filter((path) => {
        const seen = absolute ? `${root}/${path}` : folder === '.' ? path : path.slice(folder.length + 1);
        return (
          include.some((pattern) => pattern.test(seen)) && !exclude.some((pattern) => pattern.test(seen))
        );
      }),
    );
    if (!containing) return found;
    return [...head.readAll(found)].filter(([, text]) => text.includes(containing)).map(([path]) => path);
  }

  return { under, matching: (patterns) => [...new Set(patterns.flatMap(find))].sort() };
}
