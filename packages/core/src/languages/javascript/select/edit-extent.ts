import { printRoute } from '../exports/route';
import type { ModuleFacts, Target, Unit } from '../facts/model';
import { loadsEagerly, type View } from '../dependencies/view';

/** How far an edit goes: to comments, layout and erased types, to the bodies of functions, or beyond those. */
export type Extent = 'none' | 'bodies' | 'outline';

/** A loader takes these whatever their bytes are. Invalid JSON is found without a runner. */
const NOT_COMPILED = /\.(json|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|eot|mp[34]|wav|webm|pdf)$/;

export function extentOfEdit(base: View, head: View, file: string): Extent {
  const [before, after] = [base, head].map(({ program }) => program.module(file)?.facts);
  if (!before || !after)
    return NOT_COMPILED.test(file) && base.files.snapshot.files.has(file) ? 'none' : 'outline';
  if (outlineOf(base, file, before) !== outlineOf(head, file, after)) return 'outline';
  // A compiler may reject syntax that it only has to erase, which matters as an edit to a body does.
  const hasNewSyntax = after.typeSyntax?.some((syntax) => !before.typeSyntax?.includes(syntax));
  return bodiesOf(before) === bodiesOf(after) && !hasNewSyntax ? 'none' : 'bodies';
}

/** The code of a file without the bodies of its functions. */
function outlineOf(view: View, file: string, facts: ModuleFacts): string {
  const { requests, imports, exports, stars, directives } = facts;
  const units = codeOf(facts);
  const values = new Set(units.map(({ name }) => name));
  const used = new Set([
    ...units
      .flatMap(withMembers)
      .flatMap(({ references }) =>
        references.filter(({ use }) => use !== 'type' && use !== 'implements').map(({ to }) => to),
      ),
    ...exports.map(([, { to }]) => to),
  ]);
  const keepsAll = view.settings.keepsUnusedImports;
  const isKept = ({ to, form }: Target): boolean => {
    if (form === 'type') return false;
    if (typeof to === 'string') return values.has(to) || imports.some(([name]) => name === to);
    const request = requests[to];
    return request !== undefined && loadsEagerly(view, request);
  };
  const print = ([name, target]: readonly [string, Target]): string =>
    `${name} ${typeof target.to === 'string' ? target.to : ''} ${printRoute(view.program.hopsOf(file, target))}`;
  return JSON.stringify([
    directives,
    requests
      .filter((request) => loadsEagerly(view, request))
      .map(({ specifier, style, attributes }) => [specifier, style, attributes]),
    imports
      .filter(([name, target]) => isKept(target) && (keepsAll || used.has(name)))
      .map(print)
      .sort(),
    exports
      .filter(([, target]) => isKept(target))
      .map(print)
      .sort(),
    stars.filter((to) => isKept({ to })).map((index) => requests[index]?.specifier),
    units.map(({ name, kind, loading }) => [name, kind, loading?.print]),
  ]);
}

function bodiesOf(facts: ModuleFacts): string {
  return codeOf(facts)
    .flatMap(withMembers)
    .map(({ print }) => print)
    .join();
}

/** The units that leave code behind. Declarations of types that have no name share one statement. */
function codeOf({ units }: ModuleFacts): Unit[] {
  return units.filter(({ kind, name }) => kind !== 'type' && name !== '<types>');
}

function withMembers(unit: Unit): Unit[] {
  return [unit, ...(unit.members ?? [])];
}
