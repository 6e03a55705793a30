import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../model/installation';

/** A folder of JSON documents in the cache. It may be moved with the workspace, and any fault in it is a miss. */
export interface DocumentCache<Value> {
  read(key: string): Value | undefined;
  write(key: string, value: Value): Promise<void>;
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
      return attempt(
        () => JSON.parse(readFileSync(file, 'utf8').replaceAll(ROOT_MARK, () => rootInJson)) as Value,
      );
    },
    async write(key, value) {
      const { default: writeFileAtomic } = await import('write-file-atomic');
      attempt(() => {
        mkdirSync(folder, { recursive: true });
        writeFileSync(join(folder, '.gitignore'), '*\n');
        writeFileAtomic.sync(join(folder, `${key}.json`), withoutRoot(JSON.stringify(value)), {
          fsync: false,
        });
        prune(folder, limit);
      });
    },
  };
}

function prune(folder: string, limit: number) {
  const files = readdirSync(folder)
    .filter((name) => name !== '.gitignore')
    .map((name) => ({ path: join(folder, name), used: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.used - a.used);
  for (const { path } of files.slice(limit)) rmSync(path, { force: true });
}

/** A cache that is missing, truncated, read-only or on a full disk only costs time. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
