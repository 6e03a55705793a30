import { digestOf } from '../../../model/digest';
import { memoise } from '../../../model/memoise';
import type { Target } from '../facts/model';
import { describeLoad } from './describe-load';
import { isEffect } from './evaluation';
import { Graph } from './graph';
import { describe } from './describe';
import { inlinedRequests } from './inlined-imports';
import type { Mocking } from './mocks';
import { earlyReads, type MockableRead, mockableReads, readsThroughStars } from './risky-reads';
import { isTextual, loadsEagerly, type View } from './view';

interface Import {
  /** A module of the workspace. Anything else is one effect, which `effect` names. */
  readonly file?: string;
  readonly effect?: string;
  readonly after: number;
  readonly certain: boolean;
  readonly isRequire: boolean;
  readonly request: number;
  readonly line: number;
}

export interface Reading extends Mocking {
  /** Whether the imports that a compiler may drop are dropped. */
  readonly elides: boolean;
  /** Whether those are dropped too that give only types and `const enum`s. */
  readonly inlines?: boolean;
  /** Whether imports run before any `require`, wherever they are written. Only TypeScript leaves them in place. */
  readonly hoists?: boolean;
  /** The mocked modules whose mocks may be made from their real exports, by an automock or a spread. */
  readonly copied?: ReadonlySet<string>;
}

/** What compilers do with imports: keep all, drop what one file shows to be needless, or look into the others too. */
export const COMPILERS = [
  { elides: false },
  { elides: true },
  { elides: true, inlines: true },
  { elides: false, hoists: true },
  { elides: true, hoists: true },
] as const;

export interface Trace {
  readonly effects: readonly string[];
  readonly loaded: ReadonlySet<string>;
  /** The modules without effects that copy state which others may change, each with how many effects precede it. */
  readonly observers: ReadonlyMap<string, number>;
  /** The reads that may throw under a mock or in a cycle, by their keys, each with a note. */
  readonly risks: ReadonlyMap<string, string>;
  /** The cycles in which a mock may copy a module that has not finished loading, each with all that decides how. */
  readonly tangles: readonly string[];
  /** Whether something that the roots load imports one of them back. */
  readonly cyclic: boolean;
}

/** A module that has started to load and has not finished. */
interface Frame {
  readonly file: string;
  /** How many modules were entered before it. */
  readonly number: number;
  /** The index of the import that it evaluates next. */
  next: number;
  /** The lowest number that it leads back to. If that is below its own, it is in a cycle that is still open. */
  low: number;
}

/** The order in which one revision's modules load, and the effects that they have on the way. */
export class LoadOrder {
  private readonly imports = new Map<string, Import[]>();
  private readonly effectful = new Map<string, boolean>();
  private readonly copying = new Map<string, boolean>();
  private readonly needs = new Map<string, string[]>();
  private readonly mockable = new Map<string, MockableRead[]>();
  private readonly shapes = new Map<string, string>();
  private readonly inlinedIn = memoise((file: string) => inlinedRequests(this.view, file));
  private readonly throughStars = memoise((file: string) => readsThroughStars(this.view, file));
  /** The same as `importsOf`, once every `import` has been moved above every `require`. */
  private readonly hoistedIn = memoise((file: string) => {
    const imports = this.importsOf(file);
    return [
      ...imports.filter(({ isRequire }) => !isRequire),
      ...imports.filter(({ isRequire }) => isRequire),
    ];
  });
  private readonly graph: Graph;

  constructor(private readonly view: View) {
    this.graph = new Graph((subject) => describe(view, [], subject));
  }

  /** A text that changes whenever the file's part in any order of loading may have changed. */
  digest(file: string, mocked: Reading['mocked']): string {
    const facts = this.view.program.module(file)?.facts;
    return JSON.stringify([
      this.importsOf(file).map(({ line, request, ...rest }) => [
        rest,
        this.inlinedIn(file).has(request),
        facts?.units.findIndex((unit) => unit.endLine > line),
      ]),
      facts?.units.flatMap(({ name, loading }) => (loading ? [name, loading.print, loading.reads] : [])),
      facts?.imports,
      facts?.stars,
      facts?.exports.filter(([, target]) => isReexport(target) || target.form),
      this.readsUnder(file, mocked).map(({ key }) => key),
    ]);
  }

  /** A text that changes whenever the file may load other files than before. */
  importedFiles(file: string): string {
    return this.importsOf(file)
      .map((each) => `${each.certain} ${each.file}`)
      .join();
  }

  /** A depth-first walk that finds cycles as Tarjan's algorithm does, without recursion. */
  trace(
    roots: readonly string[],
    { elides, inlines, hoists, replaced, mocked, copied, fragile }: Reading,
  ): Trace {
    const effects = new Set<string>();
    const numbers = new Map<string, number>();
    const loaded = new Set<string>();
    const observers = new Map<string, number>();
    const risks = new Map<string, string>();
    const tangles: string[] = [];
    const unclosed: string[] = [];
    const stack: Frame[] = [];
    let cyclic = false;
    const inOrder = (file: string): Import[] => (hoists ? this.hoistedIn(file) : this.importsOf(file));
    const enter = (file: string): void => {
      stack.push({ file, number: numbers.size, next: 0, low: numbers.size });
      numbers.set(file, numbers.size);
      unclosed.push(file);
    };
    for (const root of roots) {
      if (!numbers.has(root)) enter(root);
      for (let top = stack.at(-1); top; top = stack.at(-1)) {
        const next = inOrder(top.file)[top.next++];
        if (next) {
          if (elides && !next.certain) continue;
          if (inlines && this.inlinedIn(top.file).has(next.request)) continue;
          if (fragile?.has(next.file ?? ''))
            risks.set(`factory ${next.file}`, `the factory of ${next.file} now runs as it loads`);
          if (replaced.has(next.file ?? '')) continue;
          if (next.after > 0) effects.add(`the first ${next.after} effects of ${top.file}`);
          if (next.effect) effects.add(next.effect);
          else if (next.file !== undefined) {
            const entered = numbers.get(next.file);
            if (entered === undefined) enter(next.file);
            else top.low = Math.min(top.low, entered);
          }
          cyclic ||= next.file === root;
          continue;
        }
        const { file, number, low } = top;
        stack.pop();
        const importer = stack.at(-1);
        loaded.add(file);
        if (this.hasEffects(file)) effects.add(file);
        else if (this.copiesState(file)) observers.set(file, effects.size);
        for (const { key, note } of this.readsUnder(file, mocked)) risks.set(key, `${file} ${note}`);
        if (importer && low < number) {
          for (const needed of this.neededBy(file).filter((each) => !loaded.has(each))) {
            effects.add(`${file} before ${needed}`);
            const waiting = stack.find((frame) => frame.file === needed);
            const line = (waiting && inOrder(needed)[waiting.next - 1]?.line) ?? 0;
            for (const { key, note } of earlyReads(this.view, file, needed, line))
              risks.set(key, `${file} ${note}`);
          }
          importer.low = Math.min(importer.low, low);
        } else {
          const cycle = unclosed.splice(unclosed.lastIndexOf(file));
          // A later import of a module in a finished cycle closes no new one.
          for (const closed of cycle) numbers.set(closed, Infinity);
          if (cycle.length > 1 && cycle.some((each) => copied?.has(each)))
            tangles.push(cycle.map((each) => this.shapeOf(each)).join());
        }
      }
    }
    return { effects: [...effects], loaded, observers, risks, tangles, cyclic };
  }

  /** A digest of all that a file imports, exports and evaluates. */
  private shapeOf(file: string): string {
    const known = this.shapes.get(file);
    if (known) return known;
    const facts = this.view.program.module(file)?.facts;
    const shape = digestOf([file, this.digest(file, new Set()), facts?.exports]);
    this.shapes.set(file, shape);
    return shape;
  }

  private readsUnder(file: string, mocked: Reading['mocked']): MockableRead[] {
    const reads = this.mockable.get(file) ?? mockableReads(this.view, file);
    this.mockable.set(file, reads);
    const all = mocked.has(file) ? [...reads, ...this.throughStars(file)] : reads;
    return all.filter(({ under }) => under.every((module) => mocked.has(module)));
  }

  private importsOf(file: string): Import[] {
    const { program } = this.view;
    let found = this.imports.get(file);
    if (found) return found;
    found = (program.module(file)?.facts.requests ?? []).flatMap((request, index): Import[] => {
      if (!loadsEagerly(this.view, request)) return [];
      const resolution = program.resolve(file, index);
      const common = {
        after: request.after ?? 0,
        certain: request.loads === 'always',
        isRequire: request.style === 'require',
        request: index,
        line: request.line,
      };
      if (resolution.kind === 'file') return isTextual(request) ? [] : [{ file: resolution.path, ...common }];
      if (resolution.kind === 'builtin') return [];
      const remark = resolution.kind === 'unresolved' ? ', which is not found' : '';
      return [{ effect: request.specifier + remark, ...common }];
    });
    this.imports.set(file, found);
    return found;
  }

  private hasEffects(file: string): boolean {
    const known = this.effectful.get(file);
    if (known !== undefined) return known;
    const units = this.view.program.module(file)?.facts.units;
    // A file that is not code has effects if loading it depends on anything, as loading a stylesheet does.
    const hasEffects = units
      ? units.some((unit) => isEffect(this.view, file, unit))
      : describeLoad(this.view, file).links.length > 0;
    this.effectful.set(file, hasEffects);
    return hasEffects;
  }

  /** Whether a file reads, as it loads, the environment or another module's variable or properties. */
  private copiesState(file: string): boolean {
    const known = this.copying.get(file);
    if (known !== undefined) return known;
    const { program } = this.view;
    const isChangeable = (target: Target, isLookedInto: boolean): boolean =>
      program.bind(file, target).some((binding) => {
        if (binding.kind !== 'unit' || binding.file === file) return false;
        const { kind, value } = binding.unit;
        if (value === 'primitive' || value === 'enum') return false;
        return isLookedInto || (kind === 'variable' && value === undefined);
      });
    const units = program.module(file)?.facts.units ?? [];
    const copies = units.some(
      ({ loading }) =>
        loading?.readsEnvironment ||
        loading?.reads?.some((target) => isChangeable(target, false)) ||
        loading?.checks?.some((check) => check.need !== 'extend' && isChangeable(check, true)),
    );
    this.copying.set(file, copies);
    return copies;
  }

  /** The modules whose declarations a file may touch as it loads. In a cycle, they may not have loaded yet. */
  private neededBy(file: string): string[] {
    const known = this.needs.get(file);
    if (known) return known;
    const { program } = this.view;
    const facts = program.module(file)?.facts;
    // A file that is not code imports nothing, and so is in no cycle.
    if (!facts) return [];
    const needed = new Set<string>();
    // A compiler's interop copies what a CommonJS module has exported so far, as destructuring a `require` does.
    const copies = (request: number): boolean => {
      const resolution = program.resolve(file, request);
      const other = resolution.kind === 'file' ? program.module(resolution.path) : undefined;
      return facts.requests[request]?.style === 'require' || other?.facts.commonJs === true;
    };
    const required = facts.imports.filter(([, { to, form }]) => form === 'copy' || copies(to as number));
    const reads = facts.units.flatMap(({ loading }) => loading?.reads ?? []);
    for (const target of [
      ...reads,
      ...facts.exports.map(([, target]) => target).filter(({ form }) => form === 'copy'),
      ...required.map(([to]) => ({ to })),
      ...facts.stars.map((to) => ({ to })),
    ]) {
      for (const binding of program.bind(file, target, needed)) needed.add(binding.file);
    }
    const reached = new Set([this.graph.explore({ kind: 'load', file })]);
    for (const { subject, targets } of reached) {
      needed.add(subject.file);
      // A barrel that has not finished loading does not pass its names on yet.
      const unit =
        subject.kind === 'value' ? undefined : program.module(subject.file)?.units.get(subject.name ?? '');
      const code = subject.member ? unit?.members?.find(({ name }) => name === subject.member) : unit;
      for (const reference of code?.references ?? []) {
        if (reference.use !== 'type') program.bind(subject.file, reference, needed);
      }
      for (const next of targets)
        if (/^(unit|call|member|open|value|exports)$/.test(next.subject.kind)) reached.add(next);
    }
    const sorted = [...needed].sort();
    this.needs.set(file, sorted);
    return sorted;
  }
}

/** A target's `to` is a name of the file itself, or else the index of a request. */
function isReexport({ to }: Target): boolean {
  return typeof to === 'number';
}
