import { compareOutcomes, differs, type Agreement } from './compare';
import {
  notVerified,
  SIDES,
  type Both,
  type Calls,
  type Judgement,
  type Obstacle,
  type Outcome,
  type Run,
  type Side,
} from './model';
import type { Input } from './value';

/** Calls one version. It answers with one run for each call, or with fewer if it gave up. */
export type Caller = (side: Side, calls: Calls) => Promise<readonly Run[]>;

export interface Attempt {
  readonly input: Input;
  /** The input is, or was made from, what a test passed. */
  readonly isCaptured: boolean;
  /** The function may not be meant for it, so an error of the engine's own proves nothing. */
  readonly isLoose: boolean;
}

export interface Compared extends Attempt {
  readonly outcomes: Both<Outcome>;
  readonly agreement: Agreement;
}

/** Ends the search for one function at once. */
export class Abandoned extends Error {
  constructor(readonly judgement: Judgement) {
    super(judgement.verdict);
  }
}

const CALL_MILLISECONDS = 500;
/** A call that only one version finished gets longer once, as the machine may have been busy. */
const PATIENT_MILLISECONDS = 3000;
const REPEATS = 16;

/** Runs both versions of one function on the same inputs. */
export class Trial {
  /** How one version ran into a limit on an input that the other finished. */
  lopsided: string | undefined;
  /** Why the last input that gave no outcomes gave none. */
  obstacle: Obstacle | undefined;

  constructor(
    private readonly call: Caller,
    private readonly hidden: ReadonlySet<string>,
  ) {}

  /** Leaves out the attempts that did not give two outcomes. */
  async compare(attempts: readonly Attempt[]): Promise<Compared[]> {
    const inputs = attempts.map(({ input }) => input);
    const runs = { old: await this.run('old', { inputs }), new: await this.run('new', { inputs }) };
    const compared: Compared[] = [];
    for (const [index, attempt] of attempts.entries()) {
      const pair = { old: runs.old[index], new: runs.new[index] };
      for (const side of SIDES) {
        const other = pair[side === 'old' ? 'new' : 'old'];
        if (!this.lopsided && isLimit(pair[side]) && isOutcome(other))
          pair[side] = await this.retry(side, attempt);
      }
      for (const run of Object.values(pair)) if (run && !isOutcome(run)) this.obstacle = run;
      if (!isOutcome(pair.old) || !isOutcome(pair.new)) continue;
      if (attempt.isLoose && (pair.old.isEngineError || pair.new.isEngineError)) continue;
      const outcomes = { old: pair.old, new: pair.new };
      compared.push({ ...attempt, outcomes, agreement: compareOutcomes(outcomes, this.hidden) });
    }
    return compared;
  }

  /** The first version that does not give its outcome again and again, if there is one. */
  async findUnstable({ input, outcomes }: Compared, fresh: boolean): Promise<Side | undefined> {
    for (const side of SIDES) {
      const calls = { inputs: [input], repeats: REPEATS, fresh, milliseconds: PATIENT_MILLISECONDS };
      const runs = await this.run(side, calls);
      const isSame = (run: Run) => isOutcome(run) && repeats(outcomes[side], run, this.hidden);
      if (runs.length < REPEATS || !runs.every(isSame)) return side;
    }
    return undefined;
  }

  private async retry(side: Side, { input }: Attempt): Promise<Run | undefined> {
    const [run] = await this.run(side, { inputs: [input], milliseconds: PATIENT_MILLISECONDS });
    if (isLimit(run)) this.lopsided = `The ${side} version ${run.detail}`;
    return run;
  }

  private async run(side: Side, calls: Partial<Calls> & Pick<Calls, 'inputs'>): Promise<readonly Run[]> {
    const runs = await this.call(side, {
      repeats: 1,
      milliseconds: CALL_MILLISECONDS,
      fresh: false,
      hidden: [...this.hidden],
      ...calls,
    });
    for (const run of runs) {
      if (isOutcome(run)) continue;
      if (run.obstacle === 'stopped')
        throw new Abandoned(
          notVerified('effects', `The ${side} version tried to ${run.detail}, and was stopped.`),
        );
      if (run.obstacle === 'broken')
        throw new Abandoned(
          notVerified('does-not-load', `The ${side} version could not be loaded: ${run.detail}.`),
        );
    }
    return runs;
  }
}

/** A field that starts out otherwise each time, as a random id does, shows that the version is not repeating itself. */
function repeats(first: Outcome, again: Outcome, hidden: ReadonlySet<string>): boolean {
  const ends = ({ watched, ...outcome }: Outcome): Outcome => ({
    ...outcome,
    watched: watched
      .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after))
      .map((each) => ({ ...each, before: null })),
  });
  const [old, next] = [ends(first), ends(again)];
  const labels = ({ watched }: Outcome) =>
    watched
      .filter(({ isOutcome }) => isOutcome)
      .map(({ label }) => label)
      .join();
  return labels(old) === labels(next) && !differs(compareOutcomes({ old, new: next }, hidden));
}

function isOutcome(run: Run | undefined): run is Outcome {
  return run !== undefined && 'ending' in run;
}

function isLimit(run: Run | undefined): run is Obstacle & { obstacle: 'limit' } {
  return run !== undefined && 'obstacle' in run && run.obstacle === 'limit';
}
