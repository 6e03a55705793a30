// The source maps of builds that ship none. They are kept outside the build's output, by the text of their script,
// and hold a digest of each source in place of its text.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeCacheFile } from '@nx-impact/core/cache';
import { attempt, cacheFolder } from '@nx-impact/core/model';
import type { SourceMap } from '../../record/scripts';
import { filesOfSource, plainText, textOfFile } from '../../record/sources';

interface KeptMap extends Pick<SourceMap, 'sources' | 'mappings'> {
  readonly digests: readonly (string | null)[];
}

const FOLDER = 'maps';
const KEPT_BYTES = 200 * 2 ** 20;

export function keepMap(
  root: string,
  code: string,
  { sources, sourcesContent = [], mappings }: SourceMap,
): void {
  const digests = sourcesContent.map((text) => (typeof text === 'string' ? digestOf(text) : null));
  const text = JSON.stringify({ sources, mappings, digests } satisfies KeptMap);
  writeCacheFile(root, join(FOLDER, `${digestOf(code)}.${digestOf(text)}.json`), text);
}

/** The latest first. Sources that differ only in comments give one script, and so several maps. */
export function keptMapsOf(root: string, code: string): SourceMap[] {
  const prefix = `${digestOf(code)}.`;
  const files = latestFirst(root, (name) => name.startsWith(prefix));
  return files.flatMap(
    ({ path }) => attempt(() => withSources(root, JSON.parse(readFileSync(path, 'utf8')))) ?? [],
  );
}

export function removeOldMaps(root: string): void {
  let bytes = 0;
  for (const { path, size } of latestFirst(root, () => true)) {
    bytes += size;
    if (bytes > KEPT_BYTES) rmSync(path, { force: true });
  }
}

/** A source that no file has the text of gets one that no file can have. */
function withSources(root: string, { sources, mappings, digests }: KeptMap): SourceMap {
  const sourcesContent = sources.map((source, index) => {
    const [file] = filesOfSource(root, source ?? '', (text) => digestOf(text) === digests[index]);
    return (file && textOfFile(root, file)) ?? '\0\0';
  });
  return { sources, sourcesContent, mappings };
}

function latestFirst(root: string, isWanted: (name: string) => boolean) {
  const folder = join(cacheFolder(root), FOLDER);
  const paths = (attempt(() => readdirSync(folder)) ?? []).filter(isWanted).map((name) => join(folder, name));
  const files = paths.flatMap((path) => {
    const stats = attempt(() => statSync(path));
    return stats ? [{ path, size: stats.size, time: stats.mtimeMs }] : [];
  });
  return files.sort((a, b) => b.time - a.time);
}

function digestOf(text: string): string {
  return createHash('sha1').update(plainText(text)).digest('hex').slice(0, 20);
}
