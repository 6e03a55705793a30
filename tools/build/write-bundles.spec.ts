import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUILD_DIGEST } from '@nx-impact/core/model/build-digest';

const folder = mkdtempSync(join(tmpdir(), 'bundles-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The digest that one bundle sees, when it is built beside another with this text. */
function digestBeside(text) {
  const reader = join(folder, 'reader.js');
  const bundles = [
    { path: reader, text: `"${BUILD_DIGEST}"\n` },
    { path: join(folder, 'other.js'), text },
  ];
  const script = `import(process.argv[1]).then((m) => m.writeBundles(JSON.parse(process.argv[2])))`;
  const writer = join(__dirname, 'write-bundles.mjs');
  execFileSync(process.execPath, ['--eval', script, writer, JSON.stringify(bundles)]);
  return JSON.parse(readFileSync(reader, 'utf8').split('\n')[0]);
}

test('the digest in a bundle changes with the code of any bundle, and only then', () => {
  const first = digestBeside('one();\n');

  expect(first).toMatch(/^[0-9a-f]{12}$/);
  expect(digestBeside('one();\n')).toBe(first);
  expect(digestBeside('two();\n')).not.toBe(first);
});
