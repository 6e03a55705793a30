import { groupBy } from '@nx-impact/core/model';
import {
  hasFields,
  judge,
  mapValue,
  notVerified,
  opaque,
  type Calls,
  type Input,
  type Ruling,
  type Side,
} from '@nx-impact/core/verify';
import { Session } from '@nx-impact/runners/verify';
import type { Placed } from './placing';
import type { Prepared } from './prepare';
import type { Tests } from './tests';
import type { Work } from './work';

/** No function gets more than this, or than a tenth of a larger budget. */
const MAX_MILLISECONDS_EACH = 30_000;
export const OUT_OF_TIME = notVerified('time-limit', 'The time ran out: raise --budget.');

export interface Layout {
  /** The private fields that the versions declare differently. */
  readonly fields: ReadonlySet<string>;
  /** The classes whose instances may have other fields in the old version. */
  readonly classes: ReadonlySet<string>;
}

/** Runs both versions of each function. Two processes live at a time, one for each revision. */
export async function judgeAll(
  functions: readonly Prepared[],
  tests: Tests,
  layout: Layout,
  work: Work,
): Promise<Map<Placed, Ruling>> {
  const { stage, scratch, verifiers, progress } = work;
  const rulings = new Map<Placed, Ruling>();
  const groups = groupBy(functions, ({ placed }) => placed.bench ?? placed.file);
  for (const group of groups.values()) {
    const { file = '', bench } = group[0]?.placed ?? {};
    const verifier = verifiers.of(file);
    if (!verifier) continue;
    const sessions = {
      old: new Session(verifier, bench, scratch),
      new: new Session(verifier, bench, scratch),
    };
    try {
      for (const { placed, callees, ...known } of group) {
        const left = scratch.deadline - Date.now();
        if (left <= 0) return rulings;
        progress(`Comparing ${rulings.size + 1} of ${functions.length}: ${placed.id}`);
        // Most functions need far less than an even share, so one may take more.
        const most = Math.max(MAX_MILLISECONDS_EACH, left / 10);
        const share = Math.min(most, (3 * left) / (functions.length - rulings.size));
        let due = Infinity;
        const call = async (side: Side, calls: Calls) => {
          stage.arrange(side);
          const runs = await sessions[side].call(callees[side], calls);
          // The first calls wait for the runner to start, which is not the function's fault.
          if (side === 'new' && runs.length > 0) due = Math.min(due, Date.now() + share);
          return runs;
        };
        const isLate = () => Date.now() > Math.min(due, scratch.deadline);
        const captures = tests.capturesOf(placed).map((input) => withoutStaleInstances(input, layout));
        const ruling = await judge({
          ...known,
          changed: placed,
          captures,
          hidden: layout.fields,
          call,
          isLate,
        });
        // At the deadline processes are ended, and whatever then went wrong was not the function's doing.
        rulings.set(
          placed,
          Date.now() > scratch.deadline ? { judgement: OUT_OF_TIME, differing: [] } : ruling,
        );
      }
    } finally {
      await Promise.all([sessions.old.close(), sessions.new.close()]);
    }
  }
  return rulings;
}

/** An instance was captured with the new version of its class, and the old one may not work with those fields. */
function withoutStaleInstances(input: Input, { classes }: Layout): Input {
  return mapValue(input, (part) =>
    hasFields(part) && part.kind === 'instance' && classes.has(part.name ?? '')
      ? opaque(part.name ?? '')
      : part,
  );
}
