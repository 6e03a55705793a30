import { memoise } from '../../../model/memoise';
import type { Hop } from '../exports/route';
import type { LoadCall, Unit } from '../facts/model';
import type { Graph, Vertex } from './graph';
import { type Mocks, testsOf } from './mocks';
import { isMockedUnasked } from './risky-reads';
import { unitOf, type View } from './view';
import { defers } from './wrappers';

// A wrapper such as `once` leaves its argument uncalled. A mock or a spy in its place may call the argument, or hand it
// to the test.

/** One import by which a wrapper arrives, and the name that is taken from it. */
interface Arrival {
  readonly hop: Hop;
  readonly module: string;
  readonly name: string;
}

/** Links each test that replaces a wrapper to the declarations that it loads and that use that wrapper. */
export function linkReplacedWrappers(view: View, graph: Graph, mocks: Mocks): void {
  const tests = graph.vertices.filter(({ subject }) => subject.kind === 'test');
  const filesMocking = memoise((module: string) => mocks.filesMocking(module));
  const mentionsIn = memoise((file: string) => namesIn(view, file));
  const spiedIn = memoise((file: string) => spiedNames(view, file));
  const replaces = (test: Vertex, { hop, module, name }: Arrival): boolean => {
    const { file } = test.subject;
    if (spiedIn(file).has(name)) return true;
    if (!mocks.of(test).has(module)) return false;
    const manual = hop.request ? view.files.mocksOf(hop.request, module, view.settings.mockRoots) : [];
    // A partial mock that never names the wrapper leaves it as it is.
    return manual.length > 0 || [file, ...filesMocking(module)].some((each) => mentionsIn(each).has(name));
  };
  const replacers = new Map<string, readonly Vertex[]>();
  const replacersOf = (arrival: Arrival): readonly Vertex[] => {
    const { hop, module, name } = arrival;
    const key = [hop.request?.specifier, module, name].join('\0');
    const found =
      replacers.get(key) ??
      (isMockedUnasked(view, hop) ? tests : tests.filter((test) => replaces(test, arrival)));
    replacers.set(key, found);
    return found;
  };

  for (const vertex of [...graph.vertices]) {
    const { file } = vertex.subject;
    for (const [{ name }, calls] of evaluatedBy(view, vertex)) {
      const replacing = new Set(calls.flatMap((call) => arrivalsOf(view, file, call)).flatMap(replacersOf));
      if (replacing.size === 0) continue;
      const note = `replaces a wrapper that ${name} in ${file} is made with`;
      for (const test of testsOf(vertex).filter((each) => replacing.has(each)))
        graph.connect(test, { to: { kind: 'open', file, name }, note });
    }
  }
}

/** The calls that count without the functions that they are given, by the declaration that makes them. */
function evaluatedBy(view: View, { subject }: Vertex): (readonly [Unit, readonly LoadCall[]])[] {
  const called = subject.kind === 'call' ? unitOf(view, subject) : undefined;
  if (called) return [[called, called.result?.calls ?? []]];
  const units = subject.kind === 'load' ? view.program.module(subject.file)?.facts.units : undefined;
  return (units ?? []).flatMap((unit) => (unit.loading?.calls ? [[unit, unit.loading.calls] as const] : []));
}

function arrivalsOf(view: View, file: string, call: LoadCall): Arrival[] {
  const { callee, inputs } = call;
  if (!callee || !inputs.some(({ index }) => defers(view, file, call, index))) return [];
  return view.program.bind(file, callee).flatMap((binding) => {
    // A wrapper may only pass its argument on to another.
    const inner = binding.kind === 'unit' ? (binding.unit.result?.calls ?? []) : [];
    const innerRoutes = inner.flatMap((each) =>
      each.callee ? view.program.bind(binding.file, each.callee).flatMap(({ route }) => route) : [],
    );
    return [...binding.route, ...innerRoutes].flatMap((hop) => {
      const { module, name = '*' } = hop;
      const taken = name === '*' || name === 'default' ? [name, ...(callee.path ?? [])] : [name];
      return module === undefined ? [] : taken.map((each) => ({ hop, module, name: each }));
    });
  });
}

/** The properties that a file mentions, and the names that it imports. */
function namesIn({ program }: View, file: string): Set<string> {
  const { units = [], imports = [] } = program.module(file)?.facts ?? {};
  return new Set([
    ...units.flatMap(({ names = [] }) => names),
    ...imports.flatMap(([, { path = [] }]) => path),
  ]);
}

/** The exports that a test may spy on before it loads a module. */
function spiedNames({ program }: View, file: string): Set<string> {
  const { units = [], requests = [] } = program.module(file)?.facts ?? {};
  const loadsLate = requests.some(({ loads, after, call }) => !call && (loads === 'lazily' || after));
  if (!loadsLate || !units.some(({ names }) => names?.includes('spyOn'))) return new Set();
  const references = units.flatMap((unit) => unit.references).filter(({ use }) => use === 'value');
  return new Set(references.flatMap(({ path = [] }) => path));
}
