import type { RecordStatus } from '../model/record';
import type { Decision, Reason } from '../model/selection';

/** All that is known about one test file under one target. Each reason is a ground to run it. */
export interface Evidence {
  /** `alwaysRun` names it. */
  readonly pinned?: Reason | undefined;
  /** It was chosen to show that a changed file still loads, or that its types are right. */
  readonly witness?: Reason | undefined;
  /** It shares a global scope with a test that runs. */
  readonly shares?: Reason | undefined;
  /** It also runs in a way that no record speaks for, as in another browser. */
  readonly unrecorded?: Reason | undefined;
  /** A record that holds outweighs all the grounds below. */
  readonly record?: RecordStatus | undefined;
  /** Its whole target or suite has to run, for the options, Nx's inputs or the runner's config. */
  readonly whole?: Reason | undefined;
  /** Its language's analysis says that it can observe the change, or cannot rule that out. */
  readonly observes?: Reason | undefined;
  /** `dependencies` names it. */
  readonly declared?: Reason | undefined;
  /** One of its records saw it use something that has changed. */
  readonly observed?: Reason | undefined;
  /** What it was judged against. */
  readonly changed: { readonly files: readonly string[]; readonly symbols: readonly string[] };
}

const NAMES_SHOWN = 5;

const FAILED: Reason = {
  kind: 'failed',
  message: 'failed when it last ran, and nothing that it depends on has changed since',
  chain: [],
};

/** The one place that says whether a test runs. Of several grounds, the first here is the one that users see. */
export function decide(evidence: Evidence): Decision {
  const { pinned, witness, shares, unrecorded, record, changed } = evidence;
  const ground = groundOf(evidence);
  const holds = record?.state === 'holds';
  const failed = record?.state === 'failed' ? FAILED : undefined;
  const reason = (holds ? undefined : ground) ?? witness ?? pinned ?? failed ?? shares ?? unrecorded;
  if (reason) return { runs: true, reason };
  return holds && ground
    ? { runs: false, by: 'record', proof: record.why }
    : { runs: false, by: 'proof', proof: proofAgainst(changed) };
}

/** What a record saw says more than a doubt does. */
function groundOf({ whole, observes, declared, observed }: Evidence): Reason | undefined {
  const predicted = whole ?? observes ?? declared;
  const isDoubt = !predicted || predicted.kind === 'widened' || predicted.kind === 'declared';
  return (isDoubt ? observed : undefined) ?? predicted;
}

function proofAgainst({ files, symbols }: Evidence['changed']): string {
  if (files.length === 0) return 'nothing has changed';
  const [names, noun] = symbols.length > 0 ? [symbols, 'changed symbol'] : [files, 'changed file'];
  const count = `${names.length} ${noun}${names.length === 1 ? '' : 's'}`;
  const listed = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
  return `nothing that it uses, loads or reads behaves differently for the ${count} (${listed})`;
}
