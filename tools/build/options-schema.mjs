import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';

/** The JSON schema is derived from the code that validates the options, so the two cannot differ. */
export async function writeOptionsSchema(root) {
  const outfile = join(root, 'tmp/options-schema.cjs');
  const entryPoints = [join(root, 'packages/plugin/src/workspace/json-schema.ts')];
  await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node' });
  const { jsonSchema } = createRequire(import.meta.url)(outfile);
  writeFileSync(join(root, 'dist/options.schema.json'), `${JSON.stringify(jsonSchema, null, 2)}\n`);
}
