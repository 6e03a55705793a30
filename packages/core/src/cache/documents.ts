import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { attempt } from '../model/attempt';
import { cacheFolder } from '../model/installation';
import { writeCacheFile } from './write';

/** A folder of JSON documents in the cache. It may be moved with the workspace, and any fault in it is a miss. */
export interface DocumentCache<Value> {
  read(key: string): Value | undefined;
  write(key: string, value: Value): void;
}

const ROOT_MARK = '<nx-impact-root>';

/** Keeps the `limit` documents that were used last. A key is a file name. */
export function documentCache<Value>(root: string, name: string, limit: number): DocumentCache<Value> {
  const folder = join(cacheFolder(root), name);
  const rootInJson = JSON.stringify(root).slice(1, -1);
  const withoutRoot = (json: string) =>
    ['"', '=', ' ', '^'].reduce((text, lead) => text.replaceAll(lead + rootInJson, lead + ROOT_MARK), json);

  return {
    read(key) {
      const file = join(folder, `${key}.json`);
      attempt(() => utimesSync(file, new Date(), new Date()));
      const json = attempt(() => unsealed(key, readFileSync(file, 'utf8')));
      return json === undefined
        ? undefined
        : (JSON.parse(json.replaceAll(ROOT_MARK, () => rootInJson)) as Value);
    },
    write(key, value) {
      const text = sealed(key, withoutRoot(JSON.stringify(value)));
      if (writeCacheFile(root, join(name, `${key}.json`), text)) attempt(() => prune(folder, limit));
    },
  };
}

/** With a checksum, a reader gets the very value that was written under this key, and need not check its shape. */
function sealed(key: string, json: string): string {
  return `[${crc32(json, crc32(key))},${json}]`;
}

function unsealed(key: string, text: string): string | undefined {
  const json = text.slice(text.indexOf(',') + 1, -1);
  return text.startsWith(`[${crc32(json, crc32(key))},`) ? json : undefined;
}

function prune(folder: string, limit: number) {
  const files = readdirSync(folder)
    .map((name) => ({ path: join(folder, name), used: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.used - a.used);
  for (const { path } of files.slice(limit)) rmSync(path, { force: true });
}
