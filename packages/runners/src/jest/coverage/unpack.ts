// Fits the coverage of records to the code as it is now.
import { join } from 'node:path';
import { fitOf, unpackCounters, unpackRanges, type Fit, type PackedCounters } from '../../coverage';
import type { TestResult } from '../run/jest-types';
import type { Compiler, Transformed } from './compiler';
import { placesInSource, type FileCoverage, type Sources } from './sources';
import { importsOf, type StoredCoverage, type StoredModule } from './stored';

export interface Unpacked {
  /** As the file's result would have it. */
  readonly result: Pick<TestResult, 'coverage' | 'v8Coverage'>;
  /** By the absolute path of each covered module. */
  readonly fits: ReadonlyMap<string, Fit>;
}

/** One for each of Jest's projects. */
export class Unpacker {
  private readonly empties = new Map<
    Transformed,
    { empty: FileCoverage; placed: FileCoverage } | undefined
  >();

  constructor(
    private readonly compiler: Compiler,
    private readonly sources: Sources,
  ) {}

  /** Undefined if the file, were it to run, might cover something else. It throws if a module does not compile. */
  async unpack({ modules }: StoredCoverage): Promise<Unpacked | undefined> {
    const { sources, compiler } = this;
    const coverage: Record<string, FileCoverage> = {};
    const v8Coverage: object[] = [];
    const fits = new Map<string, Fit>();

    for (const module of modules) {
      const path = join(sources.root, module.file);
      const isCovered = Boolean(module.counters ?? module.evaluations);
      if (!isCovered && sources.printOf(path) === module.print) continue;
      const compiled = await compiler.compile(path, module.format ?? 'cjs');
      if (sources.loadingOf(path, importsOf(compiled.code)) !== module.loading) return undefined;
      if (!isCovered) continue;

      const outline = module.evaluations ? sources.outlineOfCode(compiled.code) : sources.outlineOf(path);
      const fit = module.shape ? (outline ? fitOf(module.shape, outline.shape) : 'none') : 'whole';
      const counted = module.counters && this.countersOf(path, module, module.counters, compiled);
      const scripts = module.evaluations && this.scriptsOf(path, module, compiled);
      if (fit === 'none' || !(counted ?? scripts)) return undefined;
      fits.set(path, fit);
      if (counted) coverage[path] = counted;
      v8Coverage.push(...(scripts ?? []));
    }
    const result = v8Coverage.length > 0 ? { v8Coverage } : { coverage };
    return { fits, result: result as Unpacked['result'] };
  }

  private countersOf(path: string, { shape }: StoredModule, counters: PackedCounters, compiled: Transformed) {
    if (!this.empties.has(compiled)) {
      const empty = this.compiler.countersIn(compiled.code);
      this.empties.set(compiled, empty && { empty, placed: { ...empty, ...placesInSource(empty) } });
    }
    const { empty, placed } = this.empties.get(compiled) ?? {};
    const outline = shape && this.sources.outlineOf(path);
    if (!empty || !placed) return undefined;
    const counts = outline ? unpackCounters(outline, counters, placed) : inOrder(empty, counters);
    return counts && { ...empty, s: counts.s, f: counts.f, b: counts.b };
  }

  private scriptsOf(url: string, { evaluations = [], offset }: StoredModule, compiled: Transformed) {
    const outline = this.sources.outlineOfCode(compiled.code);
    const all = evaluations.map((ranges) => outline && unpackRanges(outline, ranges, offset ?? 0));
    if (!all.every((functions) => functions !== undefined)) return undefined;
    const codeTransformResult = { ...compiled, wrapperLength: offset };
    return all.map((functions) => ({ codeTransformResult, result: { scriptId: '0', url, functions } }));
  }
}

/** For a module that cannot be outlined, and so is carried only while its text is the same. */
function inOrder(empty: FileCoverage, { s = [], f = [], b = [] }: PackedCounters) {
  const arms = [...b];
  const branches = Object.entries(empty.b).map(([id, zeros]) => [id, arms.splice(0, zeros.length)]);
  const fits =
    [s.length, f.length, b.length].join() ===
    [empty.s, empty.f, empty.b].map((all) => Object.values(all).flat().length).join();
  return fits
    ? {
        s: Object.fromEntries(s.entries()),
        f: Object.fromEntries(f.entries()),
        b: Object.fromEntries(branches),
      }
    : undefined;
}
