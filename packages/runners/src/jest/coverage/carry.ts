// Finds the skipped files whose recorded coverage fits today's code. Their results bring it to Jest's own reporter.
import { resolve } from 'node:path';
import type { Config } from '@jest/types';
import { memoise } from '@nx-impact/core/model';
import { candidatesOf, withoutReporters } from '../../coverage';
import type { Claim } from '../../narrowing/claim';
import type { Test, TestContext } from '../run/jest-types';
import { compilerOf } from './compiler';
import { Sources } from './sources';
import { STORED_VERSION, type StoredCoverage } from './stored';
import { Unpacker, type Unpacked } from './unpack';

/** By the file from the workspace root. `tests` have the user's own contexts. */
export async function carryCoverage(
  { root, task }: Claim,
  tests: readonly Test[],
  global: Config.GlobalConfig,
): Promise<Map<string, Unpacked['result']>> {
  const sources = new Sources(root);
  const unpackerOf = memoise(async ({ config }: TestContext) => {
    const compiler = await compilerOf(config, global, { root, folder: config.cacheDirectory });
    return new Unpacker(compiler, sources);
  });

  const fitting: (Unpacked & { file: string; context: TestContext })[] = [];
  const wanted = { version: STORED_VERSION, provider: global.coverageProvider } as const;
  for (const { file, stored } of candidatesOf<StoredCoverage>(task, wanted)) {
    const path = resolve(root, file);
    const [test, ...inOtherProjects] = tests.filter((other) => other.path === path);
    if (!test || inOtherProjects.length > 0) continue;
    const unpacked = await unpackerOf(test.context)
      .then((unpacker) => unpacker.unpack(stored))
      .catch(() => undefined);
    if (unpacked) fitting.push({ ...unpacked, file, context: test.context });
  }
  const carried = [...new Set(fitting.map(({ context }) => context))].flatMap((context) =>
    withoutReporters(fitting.filter((other) => other.context === context)),
  );
  return new Map(carried.map(({ file, result }) => [file, result]));
}
