import type { ChangedFunction } from './changes';
import { differs } from './compare';
import { sizeOf } from './inputs/shrink';
import { Supply } from './inputs/supply';
import { notVerified, type Both, type Judgement, type Literals, type Signature, type Witness } from './model';
import { Writer } from './show';
import { Tally } from './tally';
import { Abandoned, Trial, type Attempt, type Caller, type Compared } from './trial';
import type { Input } from './value';

export interface Case {
  readonly changed: ChangedFunction;
  readonly signatures: Both<Signature>;
  readonly captures: readonly Input[];
  readonly literals: Literals;
  /** What it may do besides computing. With one, it gets only the captured inputs. */
  readonly effect: string | undefined;
  readonly mayReadSecrets: boolean;
  /** The private fields that the versions declare differently. */
  readonly hidden: ReadonlySet<string>;
  readonly call: Caller;
  /** Whether its share of the time is spent. */
  isLate(): boolean;
}

export interface Ruling {
  readonly judgement: Judgement;
  /** The captured inputs on which the versions differ. */
  readonly differing: readonly Input[];
}

/** A round has so many invented inputs, and as many variations. */
const ROUND = 150;
const ROUNDS = { least: 4, most: 12 };
const MAX_SHRINKS = 60;

/** Looks for an input on which the two versions of a function differ, and says what the search has shown. */
export async function judge(subject: Case): Promise<Ruling> {
  const { changed, signatures, captures, literals, effect } = subject;
  const supply = new Supply(signatures, captures, literals);
  const trial = new Trial(subject.call, subject.hidden);
  const tally = new Tally(changed);
  try {
    const domain = effect ? undefined : supply.domain();
    if (domain) await exhaust(domain, supply, trial, tally);
    const captured = await trial.compare(supply.captured());
    tally.add(captured);
    const differing = captured.filter(({ agreement }) => differs(agreement)).map(({ input }) => input);

    // An invented input can be published, so one is looked for even when a captured one differs.
    const goesOn = (round: number) =>
      round === 0 ||
      (tally.differences.length === 0 && round < (tally.hasRunChanges() ? ROUNDS.least : ROUNDS.most));
    for (let round = 0; !effect && !domain && !trial.lopsided && !subject.isLate() && goesOn(round); round++)
      tally.add(await trial.compare([...supply.invented(ROUND), ...supply.varied(tally.seeds, ROUND)]));

    const [smallest] = tally.differences.toSorted(bySimplicity);
    const judgement = smallest
      ? await confirm(smallest, subject, supply, trial)
      : tally.conclude({ effect, trial, isLate: subject.isLate() });
    return { judgement, differing };
  } catch (error) {
    if (error instanceof Abandoned) return { judgement: error.judgement, differing: [] };
    throw error;
  }
}

async function exhaust(
  domain: readonly Attempt[],
  supply: Supply,
  trial: Trial,
  tally: Tally,
): Promise<void> {
  const compared = await trial.compare(domain);
  // A value that the types name makes a better witness than a `null` that they only let through.
  const rest = compared.some(({ agreement }) => differs(agreement)) ? undefined : supply.restOfDomain();
  if (rest) tally.addDomain([...domain, ...rest], [...compared, ...(await trial.compare(rest))]);
  else tally.add(compared);
}

function bySimplicity(one: Compared, other: Compared): number {
  return Number(one.isCaptured) - Number(other.isCaptured) || sizeOf(one.input) - sizeOf(other.input);
}

async function firstDiffering(batches: Iterable<Attempt[]>, trial: Trial): Promise<Compared | undefined> {
  for (const batch of batches) {
    const found = (await trial.compare(batch)).find(({ agreement }) => differs(agreement));
    if (found) return found;
  }
  return undefined;
}

async function confirm(found: Compared, subject: Case, supply: Supply, trial: Trial): Promise<Judgement> {
  const { changed, effect } = subject;
  const random = await trial.findUnstable(found, false);
  if (random)
    return notVerified('unstable', `The ${random} version gives different outcomes for the same input.`);

  let smallest = found;
  for (let step = 0; !effect && step < MAX_SHRINKS && !subject.isLate(); step++) {
    const simpler = await firstDiffering(supply.simpler(smallest), trial);
    if (!simpler) break;
    smallest = simpler;
  }

  const stateful = await trial.findUnstable(smallest, true);
  if (stateful)
    return notVerified(
      'unstable',
      `The ${stateful} version gives another outcome once its module is loaded again.`,
    );
  const { input, outcomes, agreement, isCaptured } = smallest;
  const writer = new Writer(changed.language);
  const origin = subject.mayReadSecrets ? 'environment' : 'invented';
  const witness: Witness = {
    source: isCaptured ? 'captured' : origin,
    input: writer.call(changed.versions.new, input),
    old: writer.outcome(outcomes.old, 'old', agreement),
    new: writer.outcome(outcomes.new, 'new', agreement),
  };
  return { verdict: 'differs', witness };
}
