import { posix } from 'node:path';
import { firstOf } from '../../../model/first-of';
import type { Resolution } from '../../../model/resolution';
import { memoise } from '../../../model/memoise';
import { alternativeTargets, mappedTargets } from './packages';
import { entriesOf, probe, type ProbeSettings, probeWith } from './probe';
import type { Revision } from './revision';
import { packageHolding } from './specifier';
import { isOutside, within } from './tree';

/** Turns paths and the entry points of workspace packages into files. */
export interface Locator {
  /** Only a file of the revision. For guesses, which most packages' names would otherwise pass. */
  tracked(path: string): Resolution | undefined;
  /** The first of these paths that is a file, the build output of one, installed or generated. */
  path(...paths: string[]): Resolution | undefined;
  relative(folder: string, specifier: string): Resolution | undefined;
  /** `entry` is a subpath such as `./testing`, or a `#name`. */
  entry(folder: string, entry: string, conditions: readonly string[]): Resolution | undefined;
}

const declaration = /\.d\.[cm]?ts$/;
/** Fields in which packages name their source, besides those that a runner reads. */
const otherEntryFields = ['source', 'module', 'main', 'react-native', 'types', 'typings'];

export function createLocator(
  { tree, packages, sourceOf, generated }: Revision,
  settings: ProbeSettings,
): Locator {
  const file = (path: string | undefined): Resolution | undefined =>
    path === undefined ? undefined : { kind: 'file', path };
  const tracked = memoise((path: string) => file(probe(tree, path, settings)));
  const installed = (path: string): Resolution | undefined => {
    const name = packageHolding(path);
    return name === undefined ? undefined : { kind: 'package', name };
  };
  const inside = (paths: readonly string[]) =>
    paths.map((path) => tree.real(path)).filter((path) => !isOutside(path));
  const ignored = (path: string): Resolution | undefined => {
    const found = generated(path);
    return found === undefined ? undefined : (installed(found) ?? { kind: 'generated', path: found });
  };

  /** `siblings` are the other files that the manifest offers for the same entry, of which one may be the source. */
  const built = (
    folder: string,
    outputs: readonly string[],
    siblings: readonly string[],
  ): Resolution | undefined => {
    const sources = siblings.flatMap((path) => probeWith(tree, path, settings) ?? []);
    const source = sources.find((path) => !declaration.test(path));
    // A tracked script under another condition may be a different implementation, so it is the last resort.
    const isCompiled = source !== undefined && /\.[cm]?tsx?$/.test(source);
    const fromSibling =
      source === undefined ? undefined : ({ kind: 'file', path: source, builtBy: folder } as const);
    return (
      (isCompiled ? fromSibling : undefined) ??
      firstOf(inside(outputs), sourceOf) ??
      fromSibling ??
      firstOf(inside(outputs), ignored) ??
      file(sources[0]) ??
      firstOf(inside(siblings), sourceOf)
    );
  };

  const mainEntry = (folder: string) => {
    const outputs = entriesOf(tree, folder, settings.mainFields);
    const found = file(probeWith(tree, `${folder}/`, settings));
    // Without its build, a package falls back on an `index` that need not be what the build starts from.
    return (
      firstOf(outputs.slice(0, 1), (path) => file(probeWith(tree, path, settings))) ??
      (outputs.length > 0 ? undefined : found) ??
      built(folder, outputs, entriesOf(tree, folder, otherEntryFields)) ??
      found
    );
  };

  const present = memoise((candidate: string) => {
    const found = tracked(candidate);
    const isBeside = found?.kind === 'file' && !found.path.startsWith(within(candidate, ''));
    if (isBeside || !tree.snapshot.files.has(within(candidate, 'package.json'))) return found;
    return mainEntry(candidate.replace(/\/$/, '')) ?? found;
  });
  const path = (...paths: string[]) =>
    firstOf(paths, present) ??
    firstOf(paths, installed) ??
    firstOf(inside(paths), (candidate) =>
      generated(candidate) === undefined ? undefined : sourceOf(candidate),
    ) ??
    firstOf(inside(paths), ignored);

  const entry = (folder: string, name: string, conditions: readonly string[]) => {
    const manifest = packages.manifest(folder);
    const inFolder = (targets: readonly string[]) =>
      targets.filter((target) => target.startsWith('./')).map((target) => posix.join(folder, target));
    if (!manifest?.[name.startsWith('#') ? 'imports' : 'exports']) {
      if (name.startsWith('#')) return undefined;
      const target = posix.join(folder, name);
      return name === '.' ? (mainEntry(folder) ?? path(`${folder}/`)) : (path(target) ?? sourceOf(target));
    }
    const outputs = inFolder(mappedTargets(manifest, name, conditions));
    const source = name === '.' ? entriesOf(tree, folder, ['source']) : [];
    return (
      firstOf(outputs, (output) => file(probeWith(tree, output, settings))) ??
      built(folder, outputs, [...source, ...inFolder(alternativeTargets(manifest, name))])
    );
  };
  const relativeTo = memoise((folder: string) =>
    // A specifier that ends in a dot names a folder.
    memoise((specifier: string) => path(posix.join(folder, specifier.replace(/(?:^|\/)\.\.?$/, '$&/')))),
  );
  const entries = new Map<string, Resolution | undefined>();
  return {
    tracked,
    path,
    relative: (folder, specifier) => relativeTo(folder)(specifier),
    entry(folder, name, conditions) {
      const key = [folder, name, ...conditions].join('\n');
      if (!entries.has(key)) entries.set(key, entry(folder, name, conditions));
      return entries.get(key);
    },
  };
}
