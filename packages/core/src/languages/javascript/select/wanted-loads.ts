import { moduleName } from '../exports/route';
import type { Changes } from './changes';
import { extentOfEdit } from './edit-extent';
import type { Graph } from '../dependencies/graph';
import type { OrderChanges } from './order-changes';
import { loadsEagerly, type View } from '../dependencies/view';

/** A file that some test has to load, because nothing else shows that the runner accepts it. */
export interface WantedLoad {
  readonly file: string;
  /** The file itself, or the one whose imports now bring it in. Only the tests that load this are asked. */
  readonly through: string;
  readonly why: string;
  /** The modules whose mocks make another way of loading the file. */
  readonly imports: readonly string[];
}

export interface Revisions {
  readonly base: View;
  readonly head: View;
  readonly graph: Graph;
  readonly order: OrderChanges;
}

/** The files whose code changed, and those that a change of imports or of their resolution newly loads. */
export function wantedLoads(
  { base, head, graph, order }: Revisions,
  changes: Changes,
  mayDiffer: (file: string) => boolean,
): WantedLoad[] {
  const loaded = graph.vertices
    .filter(({ subject }) => subject.kind === 'load')
    .map(({ subject }) => subject.file);
  return loaded.filter(mayDiffer).flatMap((file) => {
    const gained = order.newlyLoadedBy(file).map((other) => ({
      file: other,
      through: file,
      why: `which ${file} now brings in`,
      imports: [],
    }));
    const extent = changes.byPath.has(file) ? extentOfEdit(base, head, file) : 'none';
    if (extent === 'none' && !losesLazyImport(base, head, file)) return gained;
    const imports = extent === 'outline' ? [...importsOf(base, file), ...importsOf(head, file)] : [];
    return [{ file, through: file, why: 'to show that it still loads', imports }, ...gained];
  });
}

/** Vite may resolve every `import()` of a file as it compiles that, even one that never runs. */
function losesLazyImport(base: View, head: View, file: string): boolean {
  if (head.settings.resolution.importsAreRequires) return false;
  const unresolvedIn = ({ program }: View): string[] =>
    (program.module(file)?.facts.requests ?? []).flatMap(({ loads, style, specifier }, index) =>
      loads === 'lazily' && style === 'import' && program.resolve(file, index).kind === 'unresolved'
        ? [specifier]
        : [],
    );
  return unresolvedIn(head).some((specifier) => !unresolvedIn(base).includes(specifier));
}

/** What the imports of a file lead to, which is all that mappers and extensions mean to it. */
export function importsOf(view: View, file: string): string[] {
  const requests = view.program.module(file)?.facts.requests ?? [];
  return requests.flatMap((request, index) =>
    loadsEagerly(view, request) ? [moduleName(request, view.program.resolve(file, index))] : [],
  );
}
