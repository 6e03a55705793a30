import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fromRoot } from './paths';
import { recording } from './recording';

export interface InstalledPackage {
  readonly version: readonly [major: number, minor: number];
  /** Loads modules as the package itself would. */
  readonly require: NodeJS.Require;
}

/** The package that a folder or another package gets by this name. An upgrade of it dates the probe's answer. */
export function installed(name: string, from: string | InstalledPackage): InstalledPackage {
  const load = typeof from === 'string' ? createRequire(join(from, 'index.js')) : from.require;
  const manifest = load.resolve(`${name}/package.json`);
  recording.consulted.add(fromRoot(manifest).startsWith('../') ? manifest : fromRoot(manifest));
  const [major = 0, minor = 0] = String(load(manifest).version).split('.').map(Number);
  return { version: [major, minor], require: createRequire(manifest) };
}
