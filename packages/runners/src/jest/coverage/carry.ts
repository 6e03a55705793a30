// Finds the skipped files whose recorded coverage fits today's code. Their results bring it to Jest's own reporter.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Config } from '@jest/types';
import { attempt } from '@nx-impact/core/model';
import { withoutReporters } from '../../coverage';
import type { Claim } from '../../narrowing/claim';
import type { Test, TestContext } from '../run/jest-types';
import { compilerOf } from './compiler';
import { Sources } from './sources';
import { STORED_VERSION, type StoredCoverage } from './stored';
import { Unpacker, type Unpacked } from './unpack';

/** By the file from the workspace root. `tests` have the user's own contexts. */
export async function carryCoverage(
  { root, task: { skipped, skips = {} } }: Claim,
  tests: readonly Test[],
  global: Config.GlobalConfig,
): Promise<Map<string, Unpacked['result']>> {
  const sources = new Sources(root);
  const unpackers = new Map<TestContext, Promise<Unpacker>>();
  const unpackerOf = (context: TestContext) => {
    const session = { root, folder: context.config.cacheDirectory };
    const made =
      unpackers.get(context) ??
      compilerOf(context.config, global, session).then((compiler) => new Unpacker(compiler, sources));
    unpackers.set(context, made);
    return made;
  };

  const fitting: (Unpacked & { file: string; context: TestContext })[] = [];
  const timeOf = (file: string) => skips[file]?.milliseconds ?? Infinity;
  for (const file of skipped.toSorted((a, b) => timeOf(a) - timeOf(b) || 0)) {
    const path = resolve(root, file);
    const [test, ...inOtherProjects] = tests.filter((other) => other.path === path);
    const stored = readStored(skips[file]?.coverage);
    if (!test || inOtherProjects.length > 0 || stored?.provider !== global.coverageProvider) continue;
    const unpacked = await unpackerOf(test.context)
      .then((unpacker) => unpacker.unpack(stored))
      .catch(() => undefined);
    if (unpacked) fitting.push({ ...unpacked, file, context: test.context });
  }
  const carried = [...unpackers.keys()].flatMap((context) =>
    withoutReporters(fitting.filter((other) => other.context === context)),
  );
  return new Map(carried.map(({ file, result }) => [file, result]));
}

function readStored(path: string | undefined): StoredCoverage | undefined {
  const stored = path && attempt((): StoredCoverage => JSON.parse(String(gunzipSync(readFileSync(path)))));
  return stored && stored.version === STORED_VERSION ? stored : undefined;
}
