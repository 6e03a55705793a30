import { posix } from 'node:path';
import type { Difference, OutputChange } from '../../../model/packages';
import type { Key, PartGraph } from './program';
import type { Walk } from './walk';

export interface OutputUse {
  readonly key: Key;
  readonly path: string;
  readonly cause: Difference;
}

/** Finds an ignored file or folder that would now be generated differently, and that a test compiles or may read. */
export function findOutputUse(
  walk: Walk,
  program: PartGraph,
  outputs: readonly OutputChange[],
): OutputUse | undefined {
  if (outputs.length === 0) return undefined;
  const parts = [...walk.keys()].map((key) => ({ key, ...program.part(key) }));
  const readsFiles = parts.some(({ reach = 'nothing' }) => reach !== 'nothing');
  for (const { paths, cause } of outputs) {
    for (const path of paths) {
      const name = posix.basename(path);
      const user = parts.find(
        ({ takesIn, strings }) => takesIn?.(path) || (readsFiles && strings?.includes(name)),
      );
      if (user) return { key: user.key, path, cause };
    }
  }
  return undefined;
}
