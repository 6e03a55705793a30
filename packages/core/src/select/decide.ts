import type { Decision, Reason } from '../model/selection';

/** All that is known about one test file under one target. Each reason is a ground to run it. */
export interface Evidence {
  /** Its whole target or suite has to run, for the options, Nx's inputs or the runner's config. */
  readonly whole?: Reason | undefined;
  /** Its language's analysis says that it can observe the change, or cannot rule that out. */
  readonly observes?: Reason | undefined;
  /** It was chosen to show that a changed file still loads. */
  readonly witness?: Reason | undefined;
  /** `alwaysRun` or `dependencies` names it. */
  readonly declared?: Reason | undefined;
  /** It shares a global scope with a test that runs. */
  readonly shares?: Reason | undefined;
  /** What it was judged against. */
  readonly changed: { readonly files: readonly string[]; readonly symbols: readonly string[] };
}

const NAMES_SHOWN = 5;

/** The one place that says whether a test runs. Of several grounds, the first here is the one that users see. */
export function decide({ whole, observes, witness, declared, shares, changed }: Evidence): Decision {
  const reason = whole ?? observes ?? witness ?? declared ?? shares;
  return reason ? { runs: true, reason } : { runs: false, proof: proofAgainst(changed) };
}

function proofAgainst({ files, symbols }: Evidence['changed']): string {
  if (files.length === 0) return 'nothing has changed';
  const [names, noun] = symbols.length > 0 ? [symbols, 'changed symbol'] : [files, 'changed file'];
  const count = `${names.length} ${noun}${names.length === 1 ? '' : 's'}`;
  const listed = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
  return `nothing that it uses, loads or reads behaves differently for the ${count} (${listed})`;
}
