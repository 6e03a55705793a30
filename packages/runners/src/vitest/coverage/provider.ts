// Vitest's two coverage providers, as far as they differ between each other and between versions.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { FileCounters } from '../../coverage';
import { unobserved, wrap } from '../../record';
import type { Vitest } from '../task/running';
import { MergeOrder, type TemporaryFiles } from './merge-order';
import { urlOf } from './taken';

interface VitestProvider {
  readonly name: string;
  readonly options: { readonly autoAttachSubprocess?: boolean };
  readonly coverageFilesDirectory: string;
  readonly coverageFiles?: TemporaryFiles;
  readonly instrumenter?: { lastFileCoverage(): FileCounters & { readonly path: string } };
  /** Vitest 4 replaced the second with the first. */
  isIncluded?(path: string): boolean;
  readonly testExclude: { shouldInstrument(path: string): boolean };
  onAfterSuiteRun(meta: object): void;
}

export interface Instrumented {
  /** The text that Istanbul was given. */
  readonly code: string;
  readonly empty: FileCounters & { readonly path: string };
}

export interface Source {
  /** The absolute path of the test file. */
  readonly path: string;
  readonly project: string;
  readonly environment: string;
}

const providers = new WeakMap<object, Provider>();

/** Undefined where the run collects no coverage, or coverage that cannot be carried. */
export function providerOf({ config, coverageProvider, version = '1' }: Vitest): Provider | undefined {
  const provider = coverageProvider as VitestProvider | null | undefined;
  const kind = config.coverage.provider;
  if (!provider || (kind !== 'v8' && kind !== 'istanbul') || provider.options.autoAttachSubprocess)
    return undefined;
  if (!providers.has(provider)) providers.set(provider, new Provider(provider, kind, parseInt(version)));
  return providers.get(provider);
}

export class Provider {
  /** By id. A module has several texts if projects or environments compile it differently. */
  private readonly instrumented = new Map<string, Instrumented | null>();
  private readonly included = new Map<string, boolean>();
  private order: MergeOrder | undefined;

  constructor(
    private readonly provider: VitestProvider,
    readonly kind: 'v8' | 'istanbul',
    private readonly major: number,
  ) {
    const { instrumenter } = provider;
    if (!instrumenter) return;
    wrap(instrumenter, 'instrumentSync', (call, args) => {
      const [code, id] = args;
      const result = call(...args);
      const earlier = this.instrumented.get(id);
      const isSole = earlier === undefined || earlier?.code === code;
      this.instrumented.set(id, isSole ? { code, empty: instrumenter.lastFileCoverage() } : null);
      return result;
    });
  }

  includes(id: string): boolean {
    const { provider, included } = this;
    const path = slashed(id);
    const answer =
      included.get(path) ?? provider.isIncluded?.(path) ?? provider.testExclude.shouldInstrument(path);
    included.set(path, answer);
    return answer;
  }

  /** Undefined unless the module was instrumented in this run, and in only one way. */
  instrumentedOf(id: string): Instrumented | undefined {
    return this.instrumented.get(slashed(id)) ?? undefined;
  }

  /** Adds test files, in the order in which a full run would start them. None of them may have started. */
  expect(paths: readonly string[]): void {
    if (this.kind !== 'v8' || this.major >= 4) return;
    this.order ??= new MergeOrder(this.provider);
    this.order.expect(paths.map((path) => urlOf(slashed(path))));
  }

  /** Calls `work` once, when all files have run and before anything reads their coverage. */
  beforeMerging(work: () => Promise<void>): void {
    let done: Promise<void> | undefined;
    const method = 'generateCoverage' in this.provider ? 'generateCoverage' : 'reportCoverage';
    wrap(this.provider, method, async (call, args) => {
      await (done ??= work().then(() => this.order?.apply()));
      return call(...args);
    });
  }

  /** Hands over coverage as a worker would. From Vitest 5 on, that is the name of a file. */
  add({ path, project, environment }: Source, coverage: object): void {
    const file =
      this.major >= 5 && join(this.provider.coverageFilesDirectory, `coverage-${randomUUID()}.json`);
    if (file) unobserved(() => writeFileSync(file, JSON.stringify(coverage)));
    const meta = {
      projectName: project,
      environment,
      transformMode: environment,
      testFiles: [`carried ${path}`],
      carriedFor: urlOf(slashed(path)),
    };
    this.provider.onAfterSuiteRun({ ...meta, coverage: file || coverage });
  }
}

export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
