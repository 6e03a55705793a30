// The resolver answers from its caches, so what counts is its answer, and not what it looked at this time.
import type { Config } from '@jest/types';
import { noteAddon, noteRequest, unobserved, withLog, wrap } from '../../record';

/** For each resolver, the code of the workspace's modules as the present file runs them. */
const watched = new WeakMap<object, ReadonlyMap<string, string>>();

/** A worker has one resolver for all files of a project. */
export function watchResolver(
  resolver: object,
  { moduleFileExtensions }: Config.ProjectConfig,
  codes: ReadonlyMap<string, string>,
): void {
  const isWatched = watched.has(resolver);
  watched.set(resolver, codes);
  if (isWatched) return;
  const extensions = moduleFileExtensions.map((extension) => `.${extension}`);
  const note = (found: string | undefined, [from = '', specifier]: string[]) => {
    const code = watched.get(resolver)?.get(from);
    withLog((log) => {
      noteRequest(log, { specifier: String(specifier), from, found, extensions, code });
      if (found?.endsWith('.node')) noteAddon(log, found);
    });
  };

  let isResolving = false;
  wrap(resolver, 'resolveModuleFromDirIfExists', (call, args) => {
    const found: string | null = unobserved(() => call(...args));
    // `require.resolve` comes straight here for each of the `paths` that it is given.
    if (!isResolving && args[2]?.paths) note(found ?? undefined, [`${args[0]}/-`, args[1]]);
    return found;
  });
  wrap(resolver, 'resolveModule', (call, args) => {
    let path: string | undefined;
    isResolving = true;
    try {
      return (path = call(...args));
    } finally {
      isResolving = false;
      note(path, args);
    }
  });
  wrap(resolver, 'resolveModuleAsync', (call, args) => {
    const answer: Promise<string> = call(...args);
    answer.then(
      (path) => note(path, args),
      () => note(undefined, args),
    );
    return answer;
  });
}
