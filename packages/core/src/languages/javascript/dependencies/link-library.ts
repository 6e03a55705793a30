import type { Binding } from '../exports/program';
import type { Sign, Target, Unit } from '../facts/model';
import { ioOf, observesFiles } from '../io-modules';
import type { Abilities } from '../libraries/abilities';
import { abilitiesOfBuiltin } from '../libraries/builtins';
import { type Description, type Link, type Reach, RUNS_FILES, unknown } from './subject';
import type { View } from './view';

type External = Extract<Binding, { kind: 'external' }>;
type Imported = Pick<External, 'file' | 'specifier' | 'resolution'>;

/** What an import can do. Undefined for a package that is not installed, and for anything that is not a library. */
export function abilitiesOf(view: View, { file, specifier, resolution }: Imported): Abilities | undefined {
  if (resolution.kind === 'builtin') return abilitiesOfBuiltin(resolution.name, file);
  if (resolution.kind !== 'package') return undefined;
  return view.libraries.abilitiesOf(
    { importer: file, specifier, name: resolution.name },
    view.settings.resolution,
  );
}

export function addSigns(from: Description, signs: readonly Sign[]): void {
  if (signs.length > 0) from.signs = [...new Set([...(from.signs ?? []), ...signs])];
}

/** Notes that the code can run a file which it does not import. Merely reading one does not run it. */
export function mayRunFiles(from: Description): void {
  if (!from.names?.includes(RUNS_FILES)) from.names = [...(from.names ?? []), RUNS_FILES];
}

/** Whether a unit uses an import only to read or spawn paths that it spells out. */
export function readsKnownPaths({ references }: Unit, target: Target): boolean {
  const uses = references.filter(({ to }) => to === target.to);
  return uses.length > 0 && uses.every(({ use }) => use === 'io');
}

/** Links code that uses a library's export to all that the library may observe for it. */
export function linkLibraryUse(
  view: View,
  from: Description,
  binding: External,
  isFollowed: boolean,
  line?: number,
): void {
  const { file, specifier, resolution, path } = binding;
  const doubt = (reach: Reach, note: string): void =>
    void from.links.push({ ...unknown(reach, note, line), library: { importer: file, specifier } });
  const io = ioOf(specifier);
  if (io) {
    if (io === 'spawns' && observesFiles(path.at(-1))) mayRunFiles(from);
    if (!isFollowed && observesFiles(path.at(-1)))
      doubt(io === 'spawns' ? 'runs' : 'files', `uses ${specifier} on a path that is not known`);
    return;
  }
  if (!('name' in resolution) || view.runnerPackages.has(resolution.name)) return;
  const abilities = abilitiesOf(view, binding);
  if (!abilities) {
    from.usesLibrary = true;
    mayRunFiles(from);
    from.links.push(unknown('data', `uses ${specifier}, which is not installed and may read files`, line));
    return;
  }
  const { files, evidence, climbs, connects, names } = abilities;
  if (names.length > 0) from.libraries = [...(from.libraries ?? []), { specifier, names }];
  if (names.includes('stack') || names.includes('prepareStackTrace')) addSigns(from, ['stack']);
  if (connects) doubt('socket', `uses ${specifier}, which can open a connection`);
  // With only a port, these connect to the same machine.
  const takesPort =
    resolution.kind === 'builtin' &&
    /^(connect|createConnection|Socket|createSocket)$/.test(path.at(-1) ?? '');
  if (takesPort) addSigns(from, ['address']);
  if (files === 'none' || resolution.kind === 'builtin') return;
  mayRunFiles(from);
  const note = `uses ${specifier}, which can reach files (${evidence})`;
  if (files === 'seeks') return doubt(climbs ? 'workspace' : 'files', note);
  doubt(files === 'given' ? 'given' : 'named', note);
  doubt('data', note);
}

/** A library that is only loaded is given nothing, so it finds no more than the files that it looks for by itself. */
export function loadingDoubt(view: View, imported: Imported, isForEffect: boolean): Link | undefined {
  if (ioOf(imported.specifier)) return undefined;
  const abilities = abilitiesOf(view, imported);
  if (abilities?.files !== 'seeks' && abilities?.files !== 'data') return undefined;
  const note = `loads ${imported.specifier}, which can reach files (${abilities.evidence})`;
  const reach = isForEffect && abilities.files === 'seeks' ? 'unimported' : 'data';
  return { ...unknown(reach, note), library: { importer: imported.file, specifier: imported.specifier } };
}

/** Whether code that has this import may observe a change to code that it does not import. */
export function reachesOut(view: View, imported: Imported): boolean {
  if (ioOf(imported.specifier)) return true;
  const abilities = abilitiesOf(view, imported);
  return abilities !== undefined && (abilities.files !== 'none' || abilities.connects);
}
