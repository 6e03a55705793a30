import { groupBy } from '@nx-impact/core/model';
import type { Input } from '@nx-impact/core/verify';
import { runTests, type TestRun } from '@nx-impact/runners/verify';
import type { Placed, PlacedTest } from './placing';
import type { TestNotice } from './result';
import type { Work } from './work';

/** Arguments are captured from so many of the nearest test files of each function. */
const CAPTURING_TESTS = 3;
const MAX_CAPTURES = 100;

type Code = 'new' | 'old-code';

/** Runs the tests of the new revision, each at most once with the new code and once with the old. */
export class Tests {
  private readonly runs = { new: new Map<string, TestRun>(), 'old-code': new Map<string, TestRun>() };

  constructor(private readonly work: Work) {}

  async capture(functions: readonly Placed[], deadline: number): Promise<void> {
    await this.run(
      'new',
      functions.flatMap(({ tests }) => tests.slice(0, CAPTURING_TESTS)),
      deadline,
    );
  }

  capturesOf({ id, tests }: Placed): Input[] {
    return tests.flatMap(({ file }) => this.runs.new.get(file)?.calls.get(id) ?? []).slice(0, MAX_CAPTURES);
  }

  /** For each function, whether a test ends differently with its old version. `differing` are captured inputs. */
  async notices(
    functions: ReadonlyMap<Placed, { readonly differing: readonly Input[] }>,
  ): Promise<Map<Placed, TestNotice>> {
    const { deadline } = this.work.scratch;
    const noticeOf = (placed: Placed) => this.noticeOf(placed, functions.get(placed)?.differing ?? []);
    const all = [...functions.keys()];
    await this.run(
      'old-code',
      all.flatMap((placed) => this.callersOf(placed)),
      deadline,
    );
    const open = all.filter((placed) => noticeOf(placed).status !== 'notice');
    await this.run(
      'new',
      open.flatMap(({ tests }) => tests),
      deadline,
    );
    await this.run(
      'old-code',
      open.flatMap((placed) => this.callersOf(placed)),
      deadline,
    );
    return new Map(all.map((placed) => [placed, noticeOf(placed)]));
  }

  private callersOf({ id, tests }: Placed): PlacedTest[] {
    return tests.filter(({ file }) => this.runs.new.get(file)?.calls.has(id));
  }

  private noticeOf(placed: Placed, differing: readonly Input[]): TestNotice {
    const texts = new Set(differing.map((input) => JSON.stringify(input)));
    const callers = this.callersOf(placed).map(({ file }) => file);
    const noticing = callers.filter((file) => {
      const [next, old] = [this.runs.new.get(file), this.runs['old-code'].get(file)];
      if (!next?.failures || !old?.failures || String(next.failures) === String(old.failures)) return false;
      // A file that calls several changed functions may have noticed another.
      return (
        next.calls.size === 1 || next.calls.get(placed.id)?.some((input) => texts.has(JSON.stringify(input)))
      );
    });
    if (noticing.length > 0) return { status: 'notice', files: noticing };

    const passes = (run: TestRun | undefined) => run?.failures?.length === 0 && !run.wasStopped;
    // A test that fails may have ended before it got to the function.
    const isSettled = ({ file, leadsToIt }: PlacedTest) => {
      const run = this.runs.new.get(file);
      return leadsToIt || callers.includes(file) ? passes(run) : run?.failures !== undefined;
    };
    const isClear =
      placed.tests.every(isSettled) && callers.every((file) => passes(this.runs['old-code'].get(file)));
    return { status: !isClear ? 'unknown' : callers.length > 0 ? 'miss' : 'none', files: callers };
  }

  private async run(code: Code, tests: readonly PlacedTest[], deadline: number): Promise<void> {
    const { stage, scratch, verifiers, progress } = this.work;
    const waiting = tests.filter(({ file }) => !this.runs[code].has(file));
    for (const [bench, group] of groupBy(waiting, (test) => test.bench)) {
      const files = [...new Set(group.map(({ file }) => file))];
      const verifier = verifiers.of(files[0] ?? '');
      if (!verifier || Date.now() > deadline) continue;
      const counted = files.length === 1 ? '1 test file' : `${files.length} test files`;
      progress(
        `Running ${counted} of ${bench.request.project}:${bench.request.target} with the ${code === 'new' ? 'new' : 'old'} code`,
      );
      stage.arrange(code);
      for (const [file, run] of await runTests(verifier, files, bench, { ...scratch, deadline }))
        this.runs[code].set(file, run);
    }
  }
}
