// The bundles whose start-up time counts. Each holds the small libraries that it always loads, and is run from bytecode.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const PROGRAMS = {
  'cli-main': 'packages/cli/src/main.ts',
  'facts-main': 'packages/core/src/facts/worker.ts',
};
const INLINED = new Set([
  ...['commander', 'ignore', 'jsonc-parser', 'picocolors', 'picomatch', 'resolve.exports', 'shell-quote'],
  'write-file-atomic',
]);

/** Returns the bundles, not yet written. */
export async function buildPrograms(root, options) {
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const { metafile, outputFiles } = await build({
    ...options,
    entryPoints: PROGRAMS,
    packages: 'bundle',
    external: ['nx', '@nx/*', 'nx-impact', ...Object.keys(dependencies).filter((name) => !INLINED.has(name))],
    mainFields: ['module', 'main'],
    // A script that Node's loader did not compile cannot use import().
    supported: { 'dynamic-import': false },
    metafile: true,
  });
  rmSync(join(root, 'dist/.bytecode'), { recursive: true, force: true });
  writeFileSync(join(root, 'dist/NOTICES.txt'), noticesOf(root, Object.keys(metafile.inputs)));
  return outputFiles;
}

function noticesOf(root, inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const licence = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    const manifest = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const text = licence
      ? readFileSync(join(root, folder, licence), 'utf8')
      : `${manifest.license} licence\n`;
    return `${manifest.name} ${manifest.version}\n\n${text}`;
  });
  return ['These packages are bundled into this folder.\n', ...notices].join('\n');
}
