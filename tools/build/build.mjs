// Bundles each entry into dist/<name>.js. Dependencies stay external, and load only when their importer does.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeOptionsSchema } from './options-schema.mjs';
import { buildPrograms } from './programs.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Changes whenever the code in a folder does, so that a cache never outlives the code that wrote it. */
function digestOf(folder) {
  const hash = createHash('sha1');
  const files = readdirSync(join(root, folder), { recursive: true });
  for (const file of files.filter((name) => /(?<!\.spec)\.(ts|scm)$/.test(name)).sort()) {
    hash.update(readFileSync(join(root, folder, file)));
  }
  return hash.digest('hex').slice(0, 12);
}

// The paths of tools as arguments bundle those instead, into a folder that is not published.
const tools = process.argv.slice(2);
const entries = JSON.parse(readFileSync(join(root, 'tools/build/entries.json'), 'utf8'));

const options = {
  absWorkingDir: root,
  outdir: tools.length > 0 ? 'tmp/tools' : 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  logLevel: 'warning',
  define: {
    'process.env.NX_IMPACT_LANGUAGES_DIGEST': JSON.stringify(digestOf('packages/core/src/languages')),
    'process.env.NX_IMPACT_RUNNERS_DIGEST': JSON.stringify(digestOf('packages/runners/src')),
    'process.env.NX_IMPACT_WORKSPACE_DIGEST': JSON.stringify(digestOf('packages/plugin/src')),
  },
};
await build({ ...options, entryPoints: tools.length > 0 ? tools : entries });
if (tools.length === 0) await buildPrograms(root, options);
await writeOptionsSchema(root);

cpSync(join(root, 'packages/runners/src/pytest/plugin'), join(root, 'dist/python'), { recursive: true });
