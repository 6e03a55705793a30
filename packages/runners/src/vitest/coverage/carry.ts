// Adds the recorded coverage of skipped files to a run, before the provider's reporters and thresholds see it.
import { resolve } from 'node:path';
import { candidatesOf, withoutReporters } from '../../coverage';
import type { Claim } from '../../narrowing/claim';
import { unobserved } from '../../record';
import { nameOf, type Vitest } from '../task/running';
import { compilersOf } from './compiler';
import { providerOf } from './provider';
import { STORED_VERSION, type StoredCoverage } from './stored';
import { Unpacker, type Unpacked } from './unpack';

interface Carried extends Pick<Unpacked, 'fits'> {
  readonly file: string;
  readonly stored: StoredCoverage;
  readonly unpacker: Unpacker;
}

/** Returns the files whose coverage will be added, if they are among those that `leftOut` gives when the run ends. */
export async function carryCoverage(
  vitest: Vitest,
  claim: Claim,
  leftOut: () => ReadonlySet<string>,
): Promise<Set<string>> {
  const provider = providerOf(vitest);
  if (!provider) return new Set();
  const unpackers = new Map<string, Unpacker>();
  const fitting: Carried[] = [];
  const wanted = { version: STORED_VERSION, provider: provider.kind } as const;
  // A task may start Vitest several times, and the plan lists the files of all those starts. A file of another start
  // cannot report a new declaration in this one.
  const found = new Set(vitest.state.getPaths().map((path) => resolve(path)));
  for (const { file, stored } of unobserved(() => candidatesOf<StoredCoverage>(claim.task, wanted))) {
    const project = vitest.projects.find((other) => nameOf(other) === stored.project);
    if (!project || !found.has(resolve(claim.root, file))) continue;
    const key = `${stored.environment} ${stored.project}`;
    const unpacker =
      unpackers.get(key) ?? new Unpacker(provider, compilersOf(project)(stored.environment), claim.root);
    unpackers.set(key, unpacker);
    const unpacked = await unpacker.unpack(stored).catch(() => undefined);
    if (unpacked) fitting.push({ file, stored, unpacker, fits: unpacked.fits });
  }

  const carried = [...unpackers.values()].flatMap((unpacker) => {
    const own = withoutReporters(fitting.filter((other) => other.unpacker === unpacker));
    unpacker.compiler.forgetAllBut(new Set(own.flatMap(({ fits }) => [...fits.keys()])));
    return own;
  });
  provider.beforeMerging(async () => {
    const absent = leftOut();
    for (const { file, stored, unpacker } of carried.filter((other) => absent.has(other.file))) {
      // Vitest 4 adds a source map to the code when a worker asks for it, which moves the end of the script.
      const unpacked = await unpacker.unpack(stored);
      if (!unpacked)
        throw new Error(`The code that ${file} covers changed during the run, so its coverage is missing.`);
      provider.add({ ...stored, path: resolve(claim.root, file) }, unpacked.coverage);
    }
  });
  return new Set(carried.map(({ file }) => file));
}
