// Before Vitest 4, the V8 provider makes a branch of each range that is left when it has merged the files' ranges two
// at a time. Which ranges are left depends on the order, so a narrowed run merges in the order of a full one.
import { wrap, type ScriptCoverage } from '../../record';

/** The provider's temporary files, by project and mode of transforming. From Vitest 2.1 on, each list is an object. */
export type TemporaryFiles = Map<
  unknown,
  Record<string, Readonly<Record<string, string>> | readonly string[]>
>;

interface Handed {
  /** The URL of a test file that was skipped. */
  readonly carriedFor?: string;
  readonly coverage?: { readonly result?: readonly ScriptCoverage[] };
}

export class MergeOrder {
  /** By the URL of each test file. */
  private readonly ranks = new Map<string, number>();
  /** By each temporary file. */
  private readonly tests = new Map<string, string | undefined>();

  /** No worker may have started. */
  constructor(private readonly provider: { readonly coverageFiles?: TemporaryFiles }) {
    wrap(provider, 'onAfterSuiteRun', (call, args) => {
      const result = call(...args);
      const test = this.testOf(args[0]);
      for (const file of this.lists().flatMap(({ files }) => files))
        if (!this.tests.has(file)) this.tests.set(file, test);
      return result;
    });
  }

  /** Adds the URLs of test files, in the order in which a full run would start them. */
  expect(urls: readonly string[]): void {
    for (const url of urls) if (!this.ranks.has(url)) this.ranks.set(url, this.ranks.size);
  }

  /** A test file that ran twice counts once, as it does from Vitest 2.1 on. */
  apply(): void {
    for (const { byMode, mode, files } of this.lists()) {
      const latest = new Map(files.map((file) => [this.tests.get(file) ?? file, file]));
      const rankOf = (test: string) => this.ranks.get(test) ?? this.ranks.size;
      byMode[mode] = [...latest].sort(([a], [b]) => rankOf(a) - rankOf(b)).map(([, file]) => file);
    }
  }

  /** Vitest 1 does not say whose coverage it hands over, but the test file is among the scripts that were evaluated. */
  private testOf({ carriedFor, coverage }: Handed): string | undefined {
    const wasEvaluated = ({ functions: [whole] }: ScriptCoverage) =>
      whole?.ranges.some(({ startOffset, count }) => startOffset === 0 && count > 0);
    const tests = (coverage?.result ?? []).filter(
      (script) => this.ranks.has(script.url) && wasEvaluated(script),
    );
    return carriedFor ?? (tests.length === 1 ? tests[0]?.url : undefined);
  }

  private lists() {
    return [...(this.provider.coverageFiles?.values() ?? [])].flatMap((byMode) =>
      Object.entries(byMode).map(([mode, list]) => ({ byMode, mode, files: Object.values(list) })),
    );
  }
}
