import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../model/installation';

/** What `writeCacheFile` stored as JSON, or undefined if the file is missing or damaged. */
export function readCacheJson<Value>(root: string, name: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(join(cacheFolder(root), name), 'utf8'));
  } catch {
    return undefined;
  }
}
