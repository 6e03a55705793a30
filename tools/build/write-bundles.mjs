import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

/** The text of `BUILD_DIGEST` in the source. */
const PLACEHOLDER = '<the digest of the bundles>';

/** Writes esbuild's output files, each stamped with one digest of what they all contain. */
export function writeBundles(bundles) {
  const hash = createHash('sha1');
  for (const { path, text } of bundles) hash.update(`${basename(path)}\0${text}\0`);
  const digest = hash.digest('hex').slice(0, 12);

  for (const { path, text } of bundles) {
    // The last line names the bytecode that `runCompiled` keeps for a bundle.
    const stamped = `${text.replaceAll(PLACEHOLDER, digest)}// ${digest}\n`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, stamped, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
