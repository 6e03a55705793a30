// Counting calls slows down the compiler that shares the thread, and each start and stop walks the whole heap. So V8 is
// only asked which functions were entered, and is left at that from one file to the next.
import { getHeapStatistics } from 'node:v8';
import { holdCounts, startCounting, stopCounting, takeCounts, type ScriptCoverage } from '../../record';

/** While it counts, V8 keeps every sandbox alive. It lets go of them once the heap has grown by this share of its limit. */
const GROWTH = 1 / 8;

let files = 0;
let transforms = 0;
let heapAtStart: number | undefined;
let newestScript = 0;

export interface Counting {
  /**
   * What to put after each module's code. V8 reports a function once, and would reuse the functions of a script whose
   * text an earlier file has run.
   */
  readonly suffix: string;
  /** The counts of the scripts that were compiled for this file. */
  take(): ScriptCoverage[];
  end(): void;
}

/** With the user's V8 coverage, Jest starts and stops the counts anyway, and it needs the code as it is. */
export function countFile({ sharesCounts, runsCodeAround, findsLeaks }: Options): Counting {
  startCounting({ borrowed: sharesCounts && !runsCodeAround, once: !sharesCounts });
  const suffix = sharesCounts ? '' : `\n// ${++files}`;
  return {
    suffix,
    take() {
      // An earlier file's timers may still run its scripts.
      const counts = takeCounts().filter(({ scriptId }) => sharesCounts || Number(scriptId) > newestScript);
      for (const { scriptId } of counts) newestScript = Math.max(newestScript, Number(scriptId));
      return counts;
    },
    end() {
      const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
      heapAtStart = Math.min(heapAtStart ?? used, used);
      if (!sharesCounts && !findsLeaks && used - heapAtStart < limit * GROWTH) return;
      heapAtStart = undefined;
      stopCounting();
    },
  };
}

interface Options {
  readonly sharesCounts: boolean;
  /** Whether the sandbox may run code before Jest starts its V8 coverage, or after it stops. */
  readonly runsCodeAround: boolean;
  readonly findsLeaks: boolean;
}

/** V8 inlines a function only once it has reported it, so the compiler's are reported early. */
export function afterTransform(): void {
  transforms++;
  if (transforms === 1 || transforms === 4 || transforms === 32) holdCounts();
}
