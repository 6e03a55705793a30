// The resolver answers from its caches, so what counts is its answer, and not what it looked at this time.
import type { Config } from '@jest/types';
import { noteAddon, noteMissingModule, unobserved, wrap } from '../../record';

const watched = new WeakSet<object>();

/** A worker has one resolver for all files of a project. */
export function watchResolver(resolver: object, { moduleFileExtensions }: Config.ProjectConfig): void {
  if (watched.has(resolver)) return;
  watched.add(resolver);
  const extensions = ['', ...moduleFileExtensions.map((extension) => `.${extension}`)];
  const note = (path: string | undefined, [from, specifier]: string[]) => {
    if (path === undefined) noteMissingModule(String(specifier), from, extensions);
    // Node loads an addon once, for all sandboxes.
    else if (path.endsWith('.node')) noteAddon(path);
  };

  wrap(resolver, 'resolveModuleFromDirIfExists', (call, args) => unobserved(() => call(...args)));
  wrap(resolver, 'resolveModule', (call, args) => {
    let path: string | undefined;
    try {
      return (path = call(...args));
    } finally {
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
