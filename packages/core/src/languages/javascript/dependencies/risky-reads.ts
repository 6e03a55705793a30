import { type Hop, isErasedRoute, printRoute } from '../exports/route';
import type { Target, Unit } from '../facts/model';
import { loadsEagerly, type View } from './view';

// A declaration that only reads other modules' names is inert as long as they are there. Under a mock or in a cycle
// they may not be, and then evaluating it can throw.

export interface RiskyRead {
  /** Differs if the read may turn out differently. */
  readonly key: string;
  /** Completes "the file …". */
  readonly note: string;
}

export interface MockableRead extends RiskyRead {
  /** The read is at risk in a test that mocks all of these. The list is empty if a mock applies unasked. */
  readonly under: readonly string[];
}

/** How far a module has got in loading. */
export interface Progress {
  /** The line of the import that it waits for. */
  readonly line: number;
  /** The modules that it has yet to import, of those that the reader needs. */
  readonly pending: readonly string[];
}

interface Read {
  readonly target: Target;
  /** What is done with the value. */
  readonly print: string;
}

/** What a file takes from other modules as it loads, once for each module on the way that a mock may replace. */
export function mockableReads(view: View, file: string): MockableRead[] {
  const { nativeModules, resolution } = view.settings;
  const facts = view.program.module(file)?.facts;
  if (!facts) return [];
  const reads = [...evaluatedReads(view, file), ...(nativeModules ? linkedNames(view, file) : [])];
  const found = reads.flatMap((read) => underMocks(view, file, read, []));
  if (resolution.importsAreRequires) return found;
  // Vitest throws when a name that a factory lacks is touched, and to mock a barrel touches all that it passes on.
  const hoisted = facts.units.flatMap(hoistedReads).flatMap((read) => underMocks(view, file, read, []));
  const passedOn = facts.exports.flatMap(([name, target]) =>
    underMocks(view, file, { target, print: name }, [file]),
  );
  return [...found, ...hoisted, ...passedOn];
}

/** What a mock that copies a barrel touches through its `export *`, under Vitest. It matters only if the barrel is mocked. */
export function readsThroughStars(view: View, barrel: string): MockableRead[] {
  if (view.settings.resolution.importsAreRequires) return [];
  const behind = [...view.program.starClosure(barrel)].filter((file) => file !== barrel);
  return behind.flatMap((file) => {
    const exports = view.program.module(file)?.facts.exports ?? [];
    return exports.flatMap(([name, target]) => underMocks(view, file, { target, print: name }, [barrel]));
  });
}

/** What a file takes, as it loads, from a module that has not finished loading. */
export function earlyReads(
  view: View,
  file: string,
  unfinished: string,
  { line, pending }: Progress,
): RiskyRead[] {
  const note = `reads from ${unfinished} before that has loaded`;
  const reads = evaluatedReads(view, file).flatMap(({ target, print }) =>
    view.program.bind(file, target).flatMap((binding) => {
      const isOwn = binding.file === unfinished;
      if (!isOwn && !binding.route.some(({ module }) => module === unfinished)) return [];
      // A function declaration is there from the start, and has no `loading`.
      const state = isOwn && binding.kind === 'unit' ? binding.unit.loading !== undefined : '';
      // A name that `export *` has not yet copied is undefined, where a named export throws.
      const stars = binding.route.map(({ isStar }) => isStar === true);
      return [`${print} ${state} ${printRoute(binding.route)} ${stars}`];
    }),
  );
  // TypeScript leaves an import where it is written, so the declarations above it have been evaluated.
  const units = view.program.module(unfinished)?.facts.units ?? [];
  const ready = units.filter((unit) => unit.loading && unit.endLine <= line).map(({ name }) => name);
  // A barrel passes a name on once it gets to that line, even if the name's own module has loaded long before.
  const progress = `after ${ready.join()} before ${pending.join()}`;
  return [...reads, progress].map((read) => ({ key: `${file} ${unfinished} ${read}`, note }));
}

function evaluatedReads({ program }: View, file: string): Read[] {
  const facts = program.module(file)?.facts;
  if (!facts) return [];
  const declared = facts.units.flatMap(({ loading }) =>
    (loading?.reads ?? []).map((target) => ({ target, print: loading?.print ?? '' })),
  );
  // `export default name` and `const { name } = require(…)` are evaluated, and have no unit.
  const copied = [...facts.imports, ...facts.exports].filter(([, { form }]) => form === 'copy');
  return [...declared, ...copied.map(([, target]) => ({ target, print: '' }))];
}

/** A native module fails to link if a name that it imports or passes on is missing. */
function linkedNames(view: View, file: string): Read[] {
  const facts = view.program.module(file)?.facts;
  return [...(facts?.imports ?? []), ...(facts?.exports ?? [])].flatMap(([, target]) => {
    const request = typeof target.to === 'number' ? facts?.requests[target.to] : undefined;
    return request && loadsEagerly(view, request) && target.form !== 'type' ? [{ target, print: '' }] : [];
  });
}

/** Vite reads a base class, and a name that is the whole value of a field, before the statement that holds the class. */
function hoistedReads(unit: Unit): Read[] {
  const inMembers = (unit.members ?? []).flatMap(({ references }) => references);
  const bases = [...unit.references, ...inMembers].filter(({ use }) => use === 'extends');
  const fields =
    unit.kind === 'class' ? unit.references.filter(({ use, path }) => use === 'value' && !path) : [];
  return [...bases, ...fields].map(({ to }) => ({ target: { to }, print: '' }));
}

function underMocks(
  view: View,
  file: string,
  { target, print }: Read,
  also: readonly string[],
): MockableRead[] {
  return view.program.bind(file, target).flatMap((binding) => {
    const leavesNoValue =
      binding.kind === 'missing' || (binding.kind === 'unit' && binding.unit.kind === 'type');
    return binding.route.flatMap((hop, index): MockableRead[] => {
      if (hop.module === undefined || hop.form === 'type') return [];
      // A mock that copies the real module lacks what that lacks.
      const absence = leavesNoValue || isErasedRoute(binding.route) ? 'missing' : '';
      const route = binding.route.slice(0, index + 1);
      // Under Vitest, a name that a mock lacks is undefined behind `export *`, and throws behind a named export.
      const stars = view.settings.resolution.importsAreRequires
        ? []
        : route.map(({ isStar }) => isStar === true);
      const key = `${file} ${print} ${printRoute(route)} ${absence} ${stars}`;
      const under = isMockedUnasked(view, hop) ? also : [hop.module, ...also];
      return [{ key, note: `reads ${hop.name} from a mock of ${hop.module} as it loads`, under }];
    });
  });
}

/** Jest takes a file in a root's `__mocks__` for the specifier of the same name, without a call of `jest.mock`. */
export function isMockedUnasked({ files, settings }: View, { request }: Pick<Hop, 'request'>): boolean {
  return request !== undefined && files.mocksOf(request, undefined, settings.mockRoots).length > 0;
}
