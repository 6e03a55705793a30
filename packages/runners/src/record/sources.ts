// Bundlers name a source as they like: from the output, from the project, or under a scheme of their own. So a source
// is found by its text, and its name only chooses among files with the same text.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { unobserved } from './process/log';

const listings = new Map<string, Map<string, string[]>>();

/** The files that git lists under the last segment of a name, from the root. Those that share most of it come first. */
export function namesakes(root: string, name: string): { file: string; shared: number; isWhole: boolean }[] {
  const segments = segmentsOf(name).reverse();
  const files = listing(root).get(segments[0] ?? '') ?? [];
  const ranked = files.map((file) => {
    const own = file.split('/').reverse();
    const differing = segments.findIndex((segment, index) => segment !== own[index]);
    const shared = differing < 0 ? segments.length : differing;
    return { file, shared, isWhole: shared === segments.length || shared === own.length };
  });
  return ranked.sort((a, b) => b.shared - a.shared);
}

/** The files that a source of a bundle's map may be. There are several only if their texts and their names are alike. */
export function filesOfSource(
  root: string,
  name: string,
  hasText: ((text: string) => boolean) | undefined,
): string[] {
  const isInstalled = /(^|\/)node_modules\//.test(name);
  const found = namesakes(root, name).filter(({ file, isWhole, shared }) => {
    if (!hasText) return isWhole && !isInstalled;
    // Packages hold many a small `index.js` that a workspace may have too.
    return (!isInstalled || shared > 1) && hasText(textOfFile(root, file) ?? '\0');
  });
  return found.filter(({ shared }) => shared === found[0]?.shared).map(({ file }) => file);
}

export function isListed(root: string, file: string): boolean {
  return listing(root).get(posix.basename(file))?.includes(file) ?? false;
}

export function textOfFile(root: string, file: string): string | undefined {
  return unobserved(() => attempt(() => plainText(readFileSync(join(root, file), 'utf8'))));
}

/** Without a byte-order mark and carriage returns, which compilers may drop. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

function segmentsOf(name: string): string[] {
  const path = name.replaceAll('\\', '/').replace(/^[\w-]+:\/\/[^/]*|\?.*$/g, '');
  const decoded = attempt(() => decodeURIComponent(path)) ?? path;
  return posix.normalize(`/${decoded}`).split('/').filter(Boolean);
}

/** It is asked for as a process ends, when nothing can be awaited. */
function listing(root: string): Map<string, string[]> {
  const known = listings.get(root);
  if (known) return known;
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const output = unobserved(() =>
    execFileSync('git', args, { cwd: root, maxBuffer: Infinity, stdio: 'pipe' }),
  );
  const byName = new Map<string, string[]>();
  for (const file of new Set(output.toString().split('\0'))) {
    const name = posix.basename(file);
    if (!byName.get(name)?.push(file)) byName.set(name, [file]);
  }
  listings.set(root, byName);
  return byName;
}
