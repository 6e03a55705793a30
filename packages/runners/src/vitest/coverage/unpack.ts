// Fits the coverage of records to the code as it is now.
import { isAbsolute, join } from 'node:path';
import { fitOf, outlineOf, unpackCounters, unpackRanges, type Fit, type Outline } from '../../coverage';
import { unobserved } from '../../record';
import type { Compiler } from './compiler';
import { slashed, type Provider } from './provider';
import { printOf, textOf, type CoveredModule, type OtherModule, type StoredCoverage } from './stored';
import { fileOf, urlOf } from './taken';

export interface Unpacked {
  /** As a worker would send it. */
  readonly coverage: object;
  /** By the absolute id of each covered module. */
  readonly fits: ReadonlyMap<string, Fit>;
}

/** One for each project and environment. */
export class Unpacker {
  private readonly outlines = new Map<string, Outline | undefined>();
  private readonly verdicts = new Map<string, Promise<boolean>>();

  constructor(
    private readonly provider: Provider,
    readonly compiler: Compiler,
    private readonly root: string,
  ) {}

  /** Undefined if the test, were it to run, might cover something else. */
  async unpack({ covered, others }: StoredCoverage): Promise<Unpacked | undefined> {
    for (const other of others) if (!(await this.loadsAlike(other))) return undefined;
    const modules = await Promise.all(covered.map((module) => this.covered(module)));
    if (!modules.every((module) => module !== undefined)) return undefined;
    const coverage =
      this.provider.kind === 'v8'
        ? { result: modules.map(({ data }) => data) }
        : Object.fromEntries(modules.map(({ id, data }) => [id, data]));
    return { coverage, fits: new Map(modules.map(({ id, fit }) => [id, fit])) };
  }

  private async covered({ id: name, shape, offset, ranges, counters }: CoveredModule) {
    const id = this.absolute(name);
    const isNative = ranges !== undefined && offset === undefined;
    const compiled = isNative ? unobserved(() => textOf(id)) : await this.compiler.codeOf(id);
    const instrumented = counters && this.provider.instrumentedOf(id);
    const outline = compiled !== undefined && this.outline(counters ? instrumented?.code : compiled);
    const fit = outline ? fitOf(shape, outline.shape) : 'none';
    if (!outline || fit === 'none') return undefined;

    const functions = ranges && unpackRanges(outline, ranges, offset ?? 0);
    const script = functions && { scriptId: '0', url: urlOf(id), startOffset: offset ?? 0, functions };
    const data = instrumented ? unpackCounters(outline, counters, instrumented.empty) : script;
    return data && { id, fit, data };
  }

  private loadsAlike(other: OtherModule): Promise<boolean> {
    const verdict = this.verdicts.get(other.join()) ?? this.judge(other);
    this.verdicts.set(other.join(), verdict);
    return verdict;
  }

  private async judge([name, print, effects]: OtherModule): Promise<boolean> {
    const id = this.absolute(name);
    if (this.provider.kind === 'v8' && this.provider.includes(id)) return false;
    if (unobserved(() => printOf(fileOf(id))) === print) return true;
    if (effects === undefined) return !(await this.leadsToCovered(id));
    return this.outline(await this.compiler.codeOf(id))?.shape.effects === effects;
  }

  private async leadsToCovered(start: string): Promise<boolean> {
    const reached = new Set([start]);
    for (const id of reached) {
      if (isAbsolute(id) && this.provider.includes(id)) return true;
      await this.compiler.codeOf(id);
      for (const next of this.compiler.importsOf(id) ?? []) reached.add(next);
    }
    return false;
  }

  private outline(code: string | undefined): Outline | undefined {
    if (code === undefined) return undefined;
    if (!this.outlines.has(code))
      this.outlines.set(
        code,
        unobserved(() => outlineOf(code, this.root)),
      );
    return this.outlines.get(code);
  }

  private absolute(name: string): string {
    return slashed(join(this.root, name));
  }
}
