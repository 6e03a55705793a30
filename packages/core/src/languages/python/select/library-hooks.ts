// As it is imported, a library may call a function of the workspace that it knows by a convention or as an entry point.
import type { Snapshot } from '../../../model/snapshot';
import { type Key, keyOf } from '../../tree-sitter/select/program';
import type { Behaviour } from './behaviour';

const DECLARES_ENTRY_POINTS = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;
/** A script's entry point is called by a command, and not by an import. */
const SCRIPTS = /^\[[\w.-]*scripts\][^[]*/gm;
const ENTRY_POINT = /=\s*["']?[\w.]+:(\w+)/g;

/** The functions and classes of `modules` that are entry points, or that no other code of the workspace names. */
export function libraryHooksAmong(
  modules: readonly string[],
  snapshot: Snapshot,
  behaviourOf: (file: string) => Behaviour | undefined,
): Key[] {
  const paths = [...snapshot.files.keys()];
  const manifests = snapshot.readAll(paths.filter((path) => DECLARES_ENTRY_POINTS.test(path)));
  const entryPoints = new Set(
    [...manifests.values()].flatMap((text) =>
      Array.from(text.replace(SCRIPTS, '').matchAll(ENTRY_POINT), ([, name]) => name),
    ),
  );
  const mentioned = new Set(paths.flatMap((path) => mentionsOf(behaviourOf(path))));
  return modules.flatMap((file) =>
    (behaviourOf(file)?.units ?? [])
      .filter(({ kind, name }) => kind !== 'variable' && !name.includes('.'))
      .filter(({ name }) => entryPoints.has(name) || !mentioned.has(name))
      .map(({ name }) => keyOf('whole', file, name)),
  );
}

function mentionsOf(behaviour: Behaviour | undefined): string[] {
  if (!behaviour) return [];
  const { load, dormantNames, units } = behaviour;
  const ofUnits = units.flatMap((unit) => unit.names.filter((name) => name !== unit.name));
  return [...load.names, ...dormantNames, ...ofUnits];
}
