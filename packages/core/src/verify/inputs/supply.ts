import type { Both, Literals, Signature } from '../model';
import { hasSequel } from '../signatures';
import type { Attempt } from '../trial';
import { fieldOf, hasFields, holdsKind, type Input } from '../value';
import { allValuesOf, withNulls } from './finite';
import { Inventor, UNKNOWABLE } from './invent';
import { fits, mapShape, type Shape } from './shape';
import { simplerThan, sizeOf } from './shrink';
import { vary } from './vary';

const MAX_SIMPLER = 300;
const FIRST_BATCH = 8;
/** A lookup by id or key finds something only if strings recur. So a further share of inputs has no others than these. */
const RECURRING = { names: ['a', 'a', 'a', 'b'], share: 0.2 };

/** The inputs for one function. Each is handed out once, and only if the types of both versions allow it. */
export class Supply {
  private readonly inventor: Inventor;
  private readonly repeater: Inventor;
  private readonly shape: Shape;
  private readonly isLoose: boolean;
  private readonly hasSameTypes: boolean;
  private readonly seen = new Set<string>();

  constructor(
    private readonly signatures: Both<Signature>,
    private readonly captures: readonly Input[],
    literals: Literals,
  ) {
    this.inventor = new Inventor(literals);
    this.repeater = new Inventor(literals, RECURRING.names);
    this.isLoose = signatures.old.isLoose || signatures.new.isLoose;
    const withoutGuesses = ({ input }: Signature) =>
      mapShape(input, (part) => (part.is === 'untyped' ? { is: 'untyped' } : part));
    this.hasSameTypes =
      JSON.stringify(withoutGuesses(signatures.old)) === JSON.stringify(withoutGuesses(signatures.new));
    // Today's callers were written against the old types. What the tests pass says more than a guess does.
    this.shape = captures.length > 0 ? withoutGuesses(signatures.old) : signatures.old.input;
  }

  /** Every input that the types allow, if both versions allow the same few. */
  domain(): Attempt[] | undefined {
    return this.hasSameTypes && !this.isLoose ? this.allOf(this.shape) : undefined;
  }

  /** What the domain lacks in a project that does not check for `null`. Undefined if that is too much to try. */
  restOfDomain(): Attempt[] | undefined {
    const admitsNull = Object.values(this.signatures).some((signature) => signature.admitsNull);
    return admitsNull ? this.allOf(withNulls(this.shape)) : [];
  }

  captured(): Attempt[] {
    // A test may cast a partial object, and a copy of an instance's fields is not always a working instance.
    const attempts = this.captures.map((input) => ({
      input,
      isCaptured: true,
      isLoose: !fits(input, this.shape) || holdsKind(input, ['instance']),
    }));
    return this.unseen(attempts.filter((attempt) => this.hasSameTypes || this.isAllowed(attempt)));
  }

  invented(count: number): Attempt[] {
    const inputs = [
      ...this.inventor.sample(this.shape, count),
      ...this.repeater.sample(this.shape, Math.ceil(count * RECURRING.share)),
    ];
    const attempts = inputs.map((input) => ({ input, isCaptured: false, isLoose: this.isLoose }));
    // A captured receiver may be one that cannot be copied, while its arguments are good.
    const mixed = this.captures.slice(0, count / 4).flatMap((captured, index) => {
      const receiver = fieldOf(inputs[index], 'receiver');
      if (receiver === undefined || !hasFields(captured)) return [];
      return {
        input: { ...captured, fields: { ...captured.fields, receiver } },
        isCaptured: true,
        isLoose: true,
      };
    });
    return this.unseen([...attempts, ...mixed].filter((attempt) => this.isAllowed(attempt)));
  }

  /** Small changes to inputs that got somewhere. */
  varied(seeds: readonly Attempt[], count: number): Attempt[] {
    const attempts = Array.from({ length: count }, (_, index) => seeds[index % seeds.length]).flatMap(
      (seed) => {
        if (!seed) return [];
        let { input } = seed;
        for (let steps = this.inventor.below(3); steps >= 0; steps--)
          input = vary(input, this.shape, this.inventor);
        return this.derived(seed, input);
      },
    );
    return this.unseen(attempts.filter((attempt) => this.isAllowed(attempt)));
  }

  /** In batches, the smallest first, since the search takes the first that will do and needs none of the rest. */
  *simpler(attempt: Attempt): Generator<Attempt[]> {
    const found: { candidate: Attempt; size: number }[] = [];
    for (const input of simplerThan(attempt.input)) {
      const candidate = this.derived(attempt, input);
      if (this.isAllowed(candidate) && !this.seen.has(JSON.stringify(input)))
        found.push({ candidate, size: sizeOf(input) });
      if (found.length >= MAX_SIMPLER) break;
    }
    const sorted = found.sort((one, other) => one.size - other.size).map(({ candidate }) => candidate);
    for (let length = FIRST_BATCH; sorted.length > 0; length *= 2)
      yield this.unseen(sorted.splice(0, length));
  }

  private allOf(shape: Shape): Attempt[] | undefined {
    const all = allValuesOf(shape);
    return all && this.unseen(all.map((input) => ({ input, isCaptured: false, isLoose: false })));
  }

  private derived({ isCaptured }: Attempt, input: Input): Attempt {
    return { input, isCaptured, isLoose: this.isLoose || !fits(input, this.shape) };
  }

  private isAllowed({ input, isCaptured }: Attempt): boolean {
    // Further fields fit any shape, but a result may be called only if both versions offer that.
    const callsResult = fieldOf(input, 'sequel') !== undefined;
    const fitsBoth = Object.values(this.signatures).every(
      (each) => fits(input, each.input, isCaptured) && (!callsResult || hasSequel(each.input)),
    );
    const isUnknowable = () => JSON.stringify(input).includes(JSON.stringify(UNKNOWABLE));
    return fitsBoth && !(holdsKind(input, ['opaque']) && isUnknowable());
  }

  private unseen(attempts: readonly Attempt[]): Attempt[] {
    return attempts.filter(({ input }) => {
      const key = JSON.stringify(input);
      return !this.seen.has(key) && this.seen.add(key);
    });
  }
}
