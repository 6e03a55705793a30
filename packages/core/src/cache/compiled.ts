import { mkdirSync, readFileSync } from 'node:fs';
import { wrap } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { attempt } from '../model/attempt';

/**
 * Runs a bundle that lies beside the caller's, with the bytecode that V8 made the last time that it did the same `job`.
 * Compiling is otherwise a fifth of a warm selection, and Node 20 has no cache of its own. The bytecode is kept with
 * the package, where it is trusted as the code is, and never in a cache that CI restores.
 */
export function runCompiled(bundle: string, job: string): void {
  const file = join(__dirname, `${bundle}.js`);
  const source = readFileSync(file, 'utf8');
  // V8 compares only the length of the source, so the build ends each of these bundles with its digest.
  const name = [bundle, job, source.trimEnd().slice(-12), process.versions.node, process.arch].join('-');
  const stored = join(__dirname, '.bytecode', name);
  const cachedData = attempt(() => readFileSync(stored));
  const script = new Script(wrap(source), { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', (status) => {
      if (status !== 0) return;
      attempt(() => {
        mkdirSync(dirname(stored), { recursive: true });
        const atomic: typeof import('write-file-atomic') = require('write-file-atomic');
        atomic.sync(stored, script.createCachedData(), { fsync: false });
      });
    });
  }
  script.runInThisContext()(exports, require, module, file, __dirname);
}
