import type { Unit } from '../facts/model';
import type { View } from './view';
import { defers, libraryExport } from './wrappers';

/** A class or a type on the way up from the one that was asked about. */
interface Ancestor {
  readonly file: string;
  readonly unit: Unit;
  readonly heir?: Ancestor;
}

/** For each view, by file and name, whether the ancestry of a declaration opens it. A long chain is then walked once. */
const verdicts = new WeakMap<View, Map<string, boolean>>();

/** Whether code outside the workspace may know the names of a class's methods. */
export function isOpen(view: View, file: string, unit: Unit): boolean {
  // Angular's decorators defer their class, and later call its methods.
  const decorated = unit.loading?.calls?.some(
    (call) =>
      call.decorator &&
      (!call.callee || libraryExport(view, file, call.callee) || !defers(view, file, call, 0)),
  );
  return decorated === true || hasOpenAncestry(view, { file, unit });
}

function hasOpenAncestry(view: View, start: Ancestor): boolean {
  const known = verdicts.get(view) ?? new Map<string, boolean>();
  verdicts.set(view, known);
  const reached = new Map([[keyOf(start), start]]);
  for (const [key, ancestor] of reached) {
    if (known.get(key) === false) continue;
    const parents = known.get(key) ? undefined : plainParentsOf(view, ancestor);
    if (!parents) {
      for (let each: Ancestor | undefined = ancestor; each; each = each.heir) known.set(keyOf(each), true);
      return true;
    }
    for (const parent of parents) if (!reached.has(keyOf(parent))) reached.set(keyOf(parent), parent);
  }
  for (const key of reached.keys()) known.set(key, false);
  return false;
}

/** Undefined if one of them is decorated, or is no declaration of the workspace. */
function plainParentsOf({ program }: View, heir: Ancestor): Ancestor[] | undefined {
  const { foreignHeritage, kind, references } = heir.unit;
  if (foreignHeritage || (kind !== 'class' && kind !== 'type')) return undefined;
  const written = references.filter(({ use }) => use === 'extends' || use === 'implements');
  const parents: Ancestor[] = [];
  for (const binding of written.flatMap((parent) => program.bind(heir.file, parent))) {
    if (binding.kind !== 'unit' || binding.path.length > 0) return undefined;
    const { file, unit } = binding;
    if (unit !== heir.unit && unit.loading?.calls?.some((call) => call.decorator)) return undefined;
    parents.push({ file, unit, heir });
  }
  return parents;
}

function keyOf({ file, unit }: Ancestor): string {
  return `${unit.name}\0${file}`;
}
