import { LoadNeeds } from './load-needs';
import type { Mocking } from './mocks';
import { type Import, ModuleLoads } from './module-loads';
import { earlyReads, type Progress } from './risky-reads';
import type { View } from './view';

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

export type MockReading = Omit<Reading, 'elides' | 'inlines' | 'hoists'>;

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
  readonly modules: ModuleLoads;
  private readonly needs: LoadNeeds;

  constructor(private readonly view: View) {
    this.modules = new ModuleLoads(view);
    this.needs = new LoadNeeds(view);
  }

  /**
   * One trace for each thing that compilers do with imports: keep all, drop what one file shows to be needless, look
   * into the others too, or hoist. Where that concerns none of the loaded files, the plainer trace is used again.
   */
  traces(roots: readonly string[], mocking: MockReading): Trace[] {
    const under = (compiler: Omit<Reading, keyof MockReading>): Trace =>
      this.trace(roots, { ...compiler, ...mocking });
    const inlines = ({ loaded }: Trace): boolean =>
      [...loaded].some((file) => this.modules.inlinedIn(file).size > 0);
    const hoists = ({ loaded }: Trace): boolean => [...loaded].some(this.modules.isReorderedByHoisting);
    const [kept, elided] = [under({ elides: false }), under({ elides: true })];
    return [
      kept,
      elided,
      inlines(elided) ? under({ elides: true, inlines: true }) : elided,
      hoists(kept) ? under({ elides: false, hoists: true }) : kept,
      hoists(elided) ? under({ elides: true, hoists: true }) : elided,
    ];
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
    const inOrder = (file: string): Import[] =>
      hoists ? this.modules.hoistedIn(file) : this.modules.importsOf(file);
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
          if (inlines && this.modules.inlinedIn(top.file).has(next.request)) continue;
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
        if (this.modules.hasEffects(file)) {
          effects.add(file);
          noteRequires(file, root);
        } else if (this.modules.copiesState(file)) observers.set(file, effects.size);
        for (const { key, note } of this.modules.readsUnder(file, mocked)) risks.set(key, `${file} ${note}`);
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
            tangles.push(cycle.map((each) => this.modules.shapeOf(each)).join());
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
        ...this.modules.importsOf(each).flatMap((imported) => imported.file ?? []),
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
    if (cycle.length < 2 || cycle.some((file) => this.modules.hasEffects(file))) return false;
    return cycle.some((file) =>
      this.needs.neededBy(file).some((each) => each !== file && cycle.includes(each)),
    );
  }
}
