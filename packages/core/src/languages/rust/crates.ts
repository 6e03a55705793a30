import { posix } from 'node:path';
import { parse } from 'smol-toml';
import type { Snapshot } from '../../model/snapshot';

type Dependencies = Record<string, { package?: string } | string>;

interface Manifest {
  readonly package?: { name?: string };
  readonly lib?: { name?: string; path?: string };
  readonly dependencies?: Dependencies;
  readonly 'dev-dependencies'?: Dependencies;
  readonly workspace?: { dependencies?: Dependencies };
}

function readManifest(text: string): Manifest {
  try {
    return parse(text) as Manifest;
  } catch {
    // Cargo reports a broken manifest. Here its crate is merely external.
    return {};
  }
}

/** The root file of each library of the workspace, by every name that code may use for it. */
export function findCrates(snapshot: Snapshot): ReadonlyMap<string, string> {
  const files = [...snapshot.files.keys()].filter((file) => posix.basename(file) === 'Cargo.toml').sort();
  const manifests = [...snapshot.readAll(files)].map(([file, text]) => ({ file, ...readManifest(text) }));
  const crates = new Map<string, string>();
  const identifier = (name: string) => String(name).replaceAll('-', '_');
  for (const { file, package: own, lib } of manifests) {
    const root = posix.join(posix.dirname(file), String(lib?.path ?? 'src/lib.rs'));
    for (const name of [own?.name, lib?.name]) if (name) crates.set(identifier(name), root);
  }
  for (const manifest of manifests) {
    const all = {
      ...manifest.workspace?.dependencies,
      ...manifest['dev-dependencies'],
      ...manifest.dependencies,
    };
    for (const [alias, dependency] of Object.entries(all)) {
      const root = typeof dependency === 'object' && crates.get(identifier(dependency.package ?? ''));
      if (root) crates.set(identifier(alias), root);
    }
  }
  return crates;
}
