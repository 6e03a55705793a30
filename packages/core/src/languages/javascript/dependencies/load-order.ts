import { digestOf } from '../../../model/digest';
import { memoise } from '../../../model/memoise';
import type { Target } from '../facts/model';
import { describeLoad } from './describe-load';
import { isEffect } from './evaluation';
import { inlinedRequests } from './inlined-imports';
import { LoadNeeds } from './load-needs';
import type { Mocking } from './mocks';
import {
  earlyReads,
  type MockableRead,
  mockableReads,
  type Progress,
  readsThroughStars,
} from './risky-reads';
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
  /** The modules whose load-time code may ask for a root in its midst, with a `require` that is no plain import. */
  readonly requirers: readonly string[];
  /** The modules of the cycles that have no effects, and may yet fail if they are entered from another side. */
  readonly oneWay: readonly string[];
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
  private readonly needs: LoadNeeds;

  constructor(private readonly view: View) {
    this.needs = new LoadNeeds(view);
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
    const requirers: string[] = [];
    const oneWay: string[] = [];
    const requirable = new Set<string>();
    const unclosed: string[] = [];
    const stack: Frame[] = [];
    let cyclic = false;
    const inOrder = (file: string): Import[] => (hoists ? this.hoistedIn(file) : this.importsOf(file));
    const enter = (file: string): void => {
      stack.push({ file, number: numbers.size, next: 0, low: numbers.size });
      numbers.set(file, numbers.size);
      unclosed.push(file);
      this.addRequirable(requirable, file);
    };
    const noteEarlyReads = (reader: string, unfinished: string): void => {
      effects.add(`${reader} before ${unfinished}`);
      const next = stack.find((frame) => frame.file === unfinished)?.next;
      const progress = this.progressOf(reader, inOrder(unfinished), next);
      for (const { key, note } of earlyReads(this.view, reader, unfinished, progress))
        risks.set(key, `${reader} ${note}`);
    };
    // A `require` in load-time code closes a cycle as an import does, if it leads to a module that is still loading.
    const noteRequires = (file: string, root: string): void => {
      const open = [...stack.map((frame) => frame.file), file].filter((each) => requirable.has(each));
      if (open.length === 0) return;
      const required = this.needs.requiredDuring(file);
      const unfinished = open.filter((each) => required.has(each));
      if (unfinished.length === 0) return;
      if (required.has(root)) requirers.push(file);
      const readers = [file, ...[...required].filter((each) => !numbers.has(each)).sort()];
      for (const module of unfinished) {
        effects.add(`${file} before ${module}`);
        for (const reader of readers.filter((each) => each !== module))
          if (this.needs.neededBy(reader).includes(module)) noteEarlyReads(reader, module);
      }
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
        if (this.hasEffects(file)) {
          effects.add(file);
          noteRequires(file, root);
        } else if (this.copiesState(file)) observers.set(file, effects.size);
        for (const { key, note } of this.readsUnder(file, mocked)) risks.set(key, `${file} ${note}`);
        if (importer && low < number) {
          for (const needed of this.needs.neededBy(file))
            if (!loaded.has(needed)) noteEarlyReads(file, needed);
          importer.low = Math.min(importer.low, low);
        } else {
          const cycle = unclosed.splice(unclosed.lastIndexOf(file));
          // A later import of a module in a finished cycle closes no new one.
          for (const closed of cycle) numbers.set(closed, Infinity);
          if (this.isOneWay(cycle)) oneWay.push(...cycle);
          if (cycle.length > 1 && cycle.some((each) => copied?.has(each)))
            tangles.push(cycle.map((each) => this.shapeOf(each)).join());
        }
      }
    }
    return { effects: [...effects], loaded, observers, risks, tangles, cyclic, requirers, oneWay };
  }

  /** Adds all that a file's late `require`s may lead to. Only for those is it worth asking which code makes them. */
  private addRequirable(requirable: Set<string>, file: string): void {
    const pending = [...this.needs.requiredIn(file)];
    for (const each of pending) {
      if (requirable.has(each)) continue;
      requirable.add(each);
      pending.push(
        ...this.importsOf(each).flatMap((imported) => imported.file ?? []),
        ...this.needs.requiredIn(each),
      );
    }
  }

  /** How far a module has got, as a reader sees it. `next` is its next import, if it waits for one. */
  private progressOf(reader: string, imports: readonly Import[], next: number | undefined): Progress {
    if (next === undefined) return { line: 0, pending: [] };
    const needed = this.needs.neededBy(reader);
    const pending = imports.slice(next).flatMap(({ file }) => (file && needed.includes(file) ? file : []));
    return { line: imports[next - 1]?.line ?? 0, pending: pending.sort() };
  }

  private isOneWay(cycle: readonly string[]): boolean {
    if (cycle.length < 2 || cycle.some((file) => this.hasEffects(file))) return false;
    return cycle.some((file) =>
      this.needs.neededBy(file).some((each) => each !== file && cycle.includes(each)),
    );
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
}

/** A target's `to` is a name of the file itself, or else the index of a request. */
function isReexport({ to }: Target): boolean {
  return typeof to === 'number';
}
