// Turns the coverage in a file's result into what its record keeps.
import { relative, sep } from 'node:path';
import { packCounters, packRanges } from '../../coverage';
import type { Session } from '../../record';
import type { TestResult } from '../run/jest-types';
import { readLoaded } from './loaded';
import { placesInSource, Sources, type FileCoverage } from './sources';
import { STORED_VERSION, type StoredCoverage, type StoredModule } from './stored';

type Counts = Pick<StoredModule, 'shape' | 'counters' | 'evaluations' | 'offset'>;
type V8Results = NonNullable<TestResult['v8Coverage']>;

/** One for each run, as most modules recur in many test files. */
export class Packer {
  private readonly sources: Sources;
  private readonly places = new Map<string, ReturnType<typeof placesInSource>>();

  constructor(
    private readonly session: Session,
    private readonly provider: StoredCoverage['provider'],
  ) {
    this.sources = new Sources(session.root);
  }

  /** Undefined if some of it could not be carried exactly. It has to be called before reporters merge the result. */
  pack({ testFilePath, coverage = {}, v8Coverage = [] }: TestResult): StoredCoverage | undefined {
    const { session, sources, provider } = this;
    const loaded = readLoaded(session, testFilePath);
    const paths = new Set(loaded?.map(({ path }) => path));
    const covered = [...Object.keys(coverage), ...v8Coverage.map(({ result }) => result.url)];
    // A module that was compiled in two ways has counts from both.
    if (loaded?.length !== paths.size || !covered.every((path) => paths.has(path))) return undefined;

    const modules: StoredModule[] = [];
    for (const { path, format, imports } of loaded) {
      const counts =
        provider === 'v8'
          ? this.rangesOf(v8Coverage.filter(({ result }) => result.url === path))
          : this.countersOf(path, coverage[path] as FileCoverage | undefined);
      if (!counts) return undefined;
      modules.push({
        file: relative(session.root, path).replaceAll(sep, '/'),
        format: format === 'esm' ? format : undefined,
        print: sources.printOf(path),
        loading: sources.loadingOf(path, imports),
        ...counts,
      });
    }
    return { version: STORED_VERSION, provider, modules };
  }

  private countersOf(path: string, file: FileCoverage | undefined): Counts | undefined {
    if (!file) return {};
    const outline = this.sources.outlineOf(path);
    if (!outline)
      return {
        counters: { s: Object.values(file.s), f: Object.values(file.f), b: Object.values(file.b).flat() },
      };
    const key = `${path} ${Reflect.get(file, 'hash')}`;
    const places = this.places.get(key) ?? placesInSource(file);
    this.places.set(key, places);
    return { shape: outline.shape, counters: packCounters(outline, { ...file, ...places }) };
  }

  private rangesOf(scripts: V8Results): Counts | undefined {
    if (scripts.length === 0) return {};
    const compiled = scripts[0]?.codeTransformResult;
    const outline = compiled && this.sources.outlineOfCode(compiled.code);
    if (!outline) return undefined;
    const offset: number | undefined = Reflect.get(compiled, 'wrapperLength');
    const evaluations = scripts.map(({ result }) => packRanges(outline, result.functions, offset ?? 0));
    return evaluations.every((ranges) => ranges !== undefined)
      ? { shape: outline.shape, evaluations, offset }
      : undefined;
  }
}
