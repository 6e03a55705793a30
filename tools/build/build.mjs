// Bundles each entry into dist/<name>.js. Dependencies stay external, and load only when their importer does.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeOptionsSchema } from './options-schema.mjs';
import { buildPrograms } from './programs.mjs';
import { writeBundles } from './write-bundles.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));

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
  write: false,
};

cpSync(join(root, 'packages/runners/src/pytest/plugin'), join(root, 'dist/python'), { recursive: true });
const { outputFiles } = await build({ ...options, entryPoints: tools.length > 0 ? tools : entries });
const programs = tools.length > 0 ? [] : await buildPrograms(root, options);
writeBundles([...outputFiles, ...programs]);
await writeOptionsSchema(root);
