// Bundles each entry into dist/<name>.js. With the paths of tools as arguments, it bundles those into tmp/tools instead.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesOf } from './notices.mjs';
import { writeOptionsSchema } from './options-schema.mjs';
import { writeBundles } from './write-bundles.mjs';

/** The bundles whose start-up time counts most. A small launcher runs each from cached bytecode. */
const PROGRAMS = {
  'cli-main': 'packages/cli/src/main.ts',
  'plugin-main': 'packages/plugin/src/child.ts',
  'facts-main': 'packages/core/src/facts/worker.ts',
};

/** The libraries that most commands load. Bundled, they load several times faster. The others stay external. */
const INLINED = new Set([
  'commander',
  'dotenv',
  'dotenv-expand',
  'execa',
  'ignore',
  'jest-docblock',
  'jsonc-parser',
  'micromatch',
  'picocolors',
  'resolve.exports',
  'shell-quote',
  'write-file-atomic',
]);

/** Its package also builds a native addon when it is installed, so users get only this file. */
const GO_GRAMMAR = 'node_modules/tree-sitter-go/tree-sitter-go.wasm';

const PYTHON_HARNESS = 'packages/runners/src/verify/python/nx_impact_verify';

const root = fileURLToPath(new URL('../..', import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  logLevel: 'warning',
  write: false,
};

async function buildPackage() {
  const external = Object.keys(readJson('package.json').dependencies).filter((name) => !INLINED.has(name));
  const options = {
    ...common,
    outdir: 'dist',
    external: ['nx', '@nx/*', 'nx-impact', ...external],
    mainFields: ['module', 'main'],
    metafile: true,
  };
  const results = await Promise.all([
    build({ ...options, entryPoints: readJson('tools/build/entries.json') }),
    // A script that Node's loader did not compile cannot use import().
    build({ ...options, entryPoints: PROGRAMS, supported: { 'dynamic-import': false } }),
  ]);
  writeBundles(results.flatMap(({ outputFiles }) => outputFiles));
  rmSync(join(root, 'dist/.bytecode'), { recursive: true, force: true });

  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(root, 'dist/NOTICES.txt'), noticesOf(root, [...inputs, GO_GRAMMAR]));
  cpSync(join(root, GO_GRAMMAR), join(root, 'dist/grammars/tree-sitter-go.wasm'));
  cpSync(join(root, 'packages/runners/src/vitest/worker/runner.mjs'), join(root, 'dist/vitest-runner.mjs'));
  await writeOptionsSchema(root);
  cpSync(join(root, 'packages/runners/src/pytest/plugin'), join(root, 'dist/python'), { recursive: true });
  cpSync(join(root, PYTHON_HARNESS), join(root, 'dist/verify-python/nx_impact_verify'), { recursive: true });
  cpSync(join(root, 'packages/runners/src/angular/config'), join(root, 'dist/angular'), { recursive: true });
}

async function buildTools(entryPoints) {
  const { outputFiles } = await build({ ...common, entryPoints, outdir: 'tmp/tools', packages: 'external' });
  writeBundles(outputFiles);
}

const tools = process.argv.slice(2);
await (tools.length > 0 ? buildTools(tools) : buildPackage());
