import type { CreateMetadata } from '@nx/devkit';
import { documentCache, type DocumentCache } from '@nx-impact/core/cache';

/** For each project, the names that it uses from each other project. */
export type Uses = [user: string, [owner: string, symbols: string[]][]][];

/** Its number is the version of `Uses`. */
export const USES_KEY = 'uses-1';
export const usesCache = (root: string): DocumentCache<Uses> => documentCache(root, 'uses', 1);

/** The viewer capitalises each word of a description. This space counts as a word's first letter. */
const NARROW_SPACE = '\u202f';

/** Lists in a project's description the symbols that it used at the last `index`. Metadata is in no task's hash. */
export const createMetadata: CreateMetadata = ({ nodes }, _options, { workspaceRoot }) => {
  const uses = usesCache(workspaceRoot).read(USES_KEY) ?? [];
  const described = uses.map(([user, owners]) => {
    const verbatim = (name: string) => NARROW_SPACE + name;
    const sentences = owners.map(
      ([owner, names]) => `Uses from ${owner}: ${names.map(verbatim).join(', ')}.`,
    );
    const own = nodes[user]?.data.metadata?.description;
    return [user, { metadata: { description: [own, ...sentences].filter(Boolean).join(' ') } }];
  });
  return Object.fromEntries(described);
};
