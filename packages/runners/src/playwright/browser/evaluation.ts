import type { Profiler } from 'node:inspector';

/** What the browser says of a script as it compiles it. */
export interface ParsedScript {
  readonly scriptId: string;
  readonly url: string;
  /** A digest of its text. */
  readonly hash: string;
  readonly sourceMapURL?: string;
  readonly startLine: number;
  readonly startColumn: number;
  readonly executionContextAuxData?: { readonly frameId?: string };
}

/** One script in one document or worker, with all that it has run so far. */
export class Evaluation<Script> {
  /** Whether the counts were taken at the last moment at which it could run. */
  isSettled = false;
  /** Whether some of its counts may have been lost. */
  isBlurred = false;
  /** Whether its page was closed or went on to another document, and so told it that it was hidden and unloaded. */
  wasLeft = false;
  private readonly counts = new Map<string, Profiler.FunctionCoverage>();

  constructor(readonly script: Promise<Script>) {}

  /** V8 reports a call only once, so a function that was entered once stays so. */
  add(functions: readonly Profiler.FunctionCoverage[]): void {
    for (const { functionName, ranges } of functions) {
      const [range] = ranges;
      if (!range) continue;
      const key = `${range.startOffset} ${range.endOffset} ${functionName}`;
      if (range.count > 0 || !this.counts.has(key))
        this.counts.set(key, { functionName, ranges: [range], isBlockCoverage: false });
    }
  }

  /** Undefined if any of its code may have run. */
  functions(): Profiler.FunctionCoverage[] | undefined {
    const functions = [...this.counts.values()];
    // Counting began in time only if the script's own start was counted.
    const sawStart = functions.some(
      ({ functionName, ranges: [range] }) =>
        functionName === '' && range?.startOffset === 0 && range.count > 0,
    );
    return this.isSettled && !this.isBlurred && sawStart ? functions : undefined;
  }
}
