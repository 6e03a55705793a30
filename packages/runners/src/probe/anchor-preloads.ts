import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  FILE_FLAG,
  flagsIn,
  type NodeFlag,
  PRELOAD_FLAG,
  toNodeOptions,
  wordsOfNodeOptions,
} from '../command/node-flags';

/** A probe starts in the workspace root, while a task's `NODE_OPTIONS` name modules from the task's folder. */
export function anchorPreloads(nodeOptions: string | undefined, folder: string): string | undefined {
  if (nodeOptions === undefined) return undefined;
  const anchor = ({ name, value }: NodeFlag): NodeFlag => {
    const path = value && PRELOAD_FLAG.test(name) ? locate(value, folder) : undefined;
    if (!path) return { name, value };
    return { name, value: ['-r', '--require'].includes(name) ? path : pathToFileURL(path).href };
  };
  // Node takes these only on its command line, from which they were copied.
  const flags = flagsIn(wordsOfNodeOptions(nodeOptions)).filter(({ name }) => !FILE_FLAG.test(name));
  return toNodeOptions(flags.map(anchor));
}

function locate(specifier: string, folder: string): string | undefined {
  if (specifier.startsWith('.')) return resolve(folder, specifier);
  try {
    return createRequire(join(folder, 'index.js')).resolve(specifier);
  } catch {
    // It may be a URL, or a package that can only be imported. Node then looks for it from the root.
    return undefined;
  }
}
