import type { ChangedFunction } from './changes';
import { differs, fails } from './compare';
import { standsForAll } from './inputs/finite';
import { notVerified, SIDES, type Judgement, type Side } from './model';
import type { Attempt, Compared, Trial } from './trial';
import { holdsKind, isAtom } from './value';

interface Circumstances {
  readonly effect: string | undefined;
  readonly trial: Pick<Trial, 'lopsided' | 'obstacle'>;
  readonly isLate: boolean;
}

const MAX_CAPTURED_SEEDS = 30;

/** What the inputs so far have shown about one function. */
export class Tally {
  readonly differences: Compared[] = [];
  /** The inputs that are worth varying: those of the tests, and those that took a new way through the code. */
  readonly seeds: Attempt[] = [];
  private readonly hits = { old: new Set<number>(), new: new Set<number>() };
  private readonly ways = new Set<string>();
  private agreeing = 0;
  private succeeding = 0;
  private visible = 0;
  private doubt: string | undefined;
  private isProven = false;

  constructor(private readonly changed: ChangedFunction) {}

  add(all: readonly Compared[]): void {
    for (const compared of all) {
      const { outcomes, agreement } = compared;
      if (differs(agreement)) {
        this.differences.push(compared);
        continue;
      }
      const way = SIDES.map((side) => outcomes[side].hits.toSorted().join()).join(' ');
      const isExample = compared.isCaptured && this.seeds.length < MAX_CAPTURED_SEEDS;
      if (!this.ways.has(way) || isExample) this.seeds.push(compared);
      this.ways.add(way);
      for (const side of SIDES) outcomes[side].hits.forEach((probe) => this.hits[side].add(probe));
      this.doubt ??= agreement.doubt;
      this.agreeing++;
      if (fails(outcomes.new)) continue;
      this.succeeding++;
      const { value } = outcomes.new;
      if (!isAtom(value) || value.kind !== 'opaque' || value.text === 'this') this.visible++;
    }
  }

  /** Adds the outcomes for every input that the types allow. */
  addDomain(domain: readonly Attempt[], compared: readonly Compared[]): void {
    this.add(compared);
    const versions = Object.values(this.changed.versions);
    const readsOnlyFields = versions.every((each) => each.readsOnlyFields);
    const isClosed = domain.every(({ input }) => standsForAll(input, readsOnlyFields));
    const isPlain = ({ outcomes, agreement }: Compared) =>
      agreement.isExact && !holdsKind(outcomes.new.value, ['opaque', 'instance', 'iterator']);
    this.isProven =
      versions.every((each) => each.isSelfContained) &&
      isClosed &&
      compared.length === domain.length &&
      compared.every(isPlain);
  }

  hasRunChanges(): boolean {
    return this.succeeding > 0 && SIDES.every((side) => this.unrunLines(side).length === 0);
  }

  /** The verdict where no input differed. */
  conclude({ effect, trial, isLate }: Circumstances): Judgement {
    if (trial.lopsided)
      return notVerified('time-limit', `${trial.lopsided} on an input that the other finished.`);
    if (this.doubt)
      return notVerified('not-comparable', `The results agree, but the versions differ in ${this.doubt}.`);
    if (this.isProven && this.succeeding > 0) return { verdict: 'equivalent', inputs: this.agreeing };
    if (this.hasRunChanges() && this.visible > 0) return { verdict: 'no-difference', inputs: this.agreeing };

    if (this.hasRunChanges())
      return notVerified('not-comparable', 'Its result, such as a function or a stream, cannot be compared.');
    if (effect) return notVerified('effects', `It gets no invented input, because ${effect}.`);
    if (isLate) return notVerified('time-limit', 'Its share of the time ran out: raise --budget.');
    if (this.agreeing === 0 && trial.obstacle?.obstacle === 'limit')
      return notVerified('time-limit', `It ${trial.obstacle.detail}.`);
    if (this.agreeing === 0)
      return notVerified(
        'no-inputs',
        'Neither the tests nor the types gave an input that both versions can take.',
      );
    if (this.succeeding === 0) return notVerified('always-throws', 'Every input throws in both versions.');
    const side = this.unrunLines('new').length > 0 ? 'new' : 'old';
    const lines = this.unrunLines(side);
    const where = `${lines.length > 1 ? 'lines' : 'line'} ${lines.slice(0, 5).join(', ')} of the ${side} version`;
    return notVerified('lines-not-run', `The inputs agreed, but none ran the change on ${where}.`);
  }

  private unrunLines(side: Side): number[] {
    const { versions, probes } = this.changed;
    const unrun = probes[side].filter((probe) => !this.hits[side].has(probe));
    return [...new Set(unrun.map((probe) => versions[side].probes[probe]?.line ?? 0))];
  }
}
