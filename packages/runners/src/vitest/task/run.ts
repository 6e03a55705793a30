// Which files one Vitest runs, and in which order.
import { relative, resolve, sep } from 'node:path';
import { announce } from '../../narrowing/announce';
import type { Claim } from '../../narrowing/claim';
import { alsoRunning, withWholeCoverage } from '../../narrowing/skips';
import { reportOutcomes, wantsOutcomes } from '../../outcome/channel';
import { carryCoverage } from '../coverage/carry';
import { providerOf } from '../coverage/provider';
import { sharingSetting } from '../isolation';
import type { Recording } from './recording';
import { listSkippedInReports, writesTestReport } from './reports';
import { toResult } from './results';
import { pathOf, projectOf, type Sort, type Specification, type Vitest } from './running';
import { runInSharedScope } from './shared-scope';
import type { Task } from './task';
import { isOnlyTypeTest } from './type-tests';

export interface Order {
  readonly sort: Sort;
  /** Whether the user has left the order to Vitest. */
  readonly isDefault: boolean;
}

const runs = new WeakMap<Vitest, Run>();

export function runOf(vitest: Vitest, task: Task): Run {
  const run = runs.get(vitest) ?? new Run(vitest, task.claim, task.recording);
  runs.set(vitest, run);
  return run;
}

class Run {
  /** Before Vitest 4, the files of each pool are scheduled on their own. */
  private readonly leftOut = new Set<Specification>();
  /** The files that `schedule` has handed to the pool itself. The pool has them sorted once more. */
  private readonly started = new Set<Specification>();
  private madeWhole: Promise<void> | undefined;
  private isAnnounced = false;

  constructor(
    private readonly vitest: Vitest,
    private claim: Claim | undefined,
    private readonly recording: Recording | undefined,
  ) {
    recording?.follow(vitest);
    if (!claim) return;
    // Nx's executor keeps Vitest's reporters to itself, so the results are read when the process ends.
    if (wantsOutcomes(claim))
      process.once('exit', () => reportOutcomes(claim, vitest.state.getFiles().map(toResult)));
    if (this.skippedFiles().length > 0) vitest.config.passWithNoTests = true;
  }

  /**
   * The absolute paths that Vitest need not even find. Where it finds none, it spares the global setup too. That is
   * only for a run in which nothing that happens later can call for a skipped file.
   */
  leaveOutEarly(): string[] {
    const { claim, vitest } = this;
    const isPlain = !vitest.config.coverage.enabled && !writesTestReport(vitest);
    const shares = vitest.projects.some(({ config }) => sharingSetting(config, vitest.config));
    if (!claim || !isPlain || (shares && claim.task.selected.length > 0)) return [];
    this.announce();
    return this.skippedFiles().map((file) => resolve(claim.root, file));
  }

  /** Takes the place of the sequencer's `sort`. Global setup has run, and no worker has started. */
  async schedule(files: Specification[], order: Order): Promise<Specification[]> {
    if (files.every((file) => this.started.has(file))) return files;
    this.recording?.enter(this.vitest);
    await (this.madeWhole ??= this.keepCoverageWhole());
    this.announce();
    const skipped = new Set(this.skippedFiles());
    if (skipped.size > 0) providerOf(this.vitest)?.expect((await order.sort([...files])).map(pathOf));
    const kept = files.filter((file) => !skipped.has(this.nameOf(file)));
    for (const file of files) if (skipped.has(this.nameOf(file))) this.leftOut.add(file);
    const absent = files.filter((file) => this.leftOut.has(file) && this.isOwnSharer(file));
    if (absent.length === 0 || !kept.some((file) => this.shares(file))) return this.sorted(kept, order);
    return runInSharedScope({
      kept: kept.filter((file) => this.shares(file)),
      skipped: absent,
      isolated: kept.filter((file) => !this.shares(file)),
      // Files that the sequencer ranks alike stay in the order in which Vitest found them.
      sort: (some) => order.sort(files.filter((file) => some.includes(file))),
      foreseen: this.claim?.task.foreseenResidue ?? [],
      nameOf: (file) => this.nameOf(file),
      leavesResidue: (file) => Boolean(this.claim?.task.skips?.[this.nameOf(file)]?.leavesResidue),
      residueOf: (file) => this.recording?.residueOf(file),
      run: (some) => this.runNow(some),
      admit: (some) => this.admit(some),
    });
  }

  private async runNow(files: Specification[]): Promise<boolean> {
    for (const file of files) this.started.add(file);
    await this.vitest.pool.runTests(files, []);
    return !this.vitest.isCancelling;
  }

  /** Where coverage is collected, a file is skipped only if its own can be carried over. */
  private async keepCoverageWhole(): Promise<void> {
    const { claim, vitest } = this;
    if (!claim || !vitest.config.coverage.enabled || this.skippedFiles().length === 0) return;
    const leftOutHere = () => new Set(Array.from(this.leftOut, (file) => this.nameOf(file)));
    const carried = await carryCoverage(vitest, claim, leftOutHere);
    // A type test runs no code, so it has no coverage to lose.
    const isCarried = (file: string) =>
      carried.has(file) || isOnlyTypeTest(vitest, resolve(claim.root, file));
    this.claim = { ...claim, task: withWholeCoverage(claim.task, isCarried) };
  }

  /** The likeliest failures start first, unless the order can change a result. */
  private async sorted(files: Specification[], { sort, isDefault }: Order): Promise<Specification[]> {
    const sorted = await sort(files);
    if (!isDefault || !this.claim || files.some((file) => this.shares(file))) return sorted;
    const ranks = new Map(this.claim.task.selected.map((file, rank) => [file, rank]));
    const rankOf = (file: Specification) => ranks.get(this.nameOf(file)) ?? ranks.size;
    return sorted.toSorted((a, b) => rankOf(a) - rankOf(b));
  }

  private admit(files: readonly Specification[]): void {
    if (!this.claim) return;
    const names = new Set(files.map((file) => this.nameOf(file)));
    for (const file of files) this.leftOut.delete(file);
    this.claim = { ...this.claim, task: alsoRunning(this.claim.task, (name) => names.has(name)) };
  }

  private announce(): void {
    const { claim, vitest, leftOut } = this;
    if (!claim || this.isAnnounced) return;
    this.isAnnounced = true;
    const { selected, skipped } = claim.task;
    announce(claim, skipped.length, selected.length + skipped.length || undefined);
    listSkippedInReports(vitest, claim, leftOut);
  }

  private skippedFiles(): readonly string[] {
    return this.claim?.mode === 'narrow' ? this.claim.task.skipped : [];
  }

  private shares(file: Specification): boolean {
    if (!sharingSetting(projectOf(file).config, this.vitest.config)) return false;
    return Reflect.get(file, 'pool') !== 'typescript' && !isOnlyTypeTest(this.vitest, pathOf(file));
  }

  private isOwnSharer(file: Specification): boolean {
    return this.shares(file) && this.claim?.task.skips?.[this.nameOf(file)]?.by !== 'shard';
  }

  /** As the plan names it. */
  private nameOf(file: Specification): string {
    return relative(this.claim?.root ?? '', pathOf(file)).replaceAll(sep, '/');
  }
}
