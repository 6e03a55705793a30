import type { TargetId } from './test-target';
import type { Variables } from './trace';

/** What a test's records say about the working tree. */
export interface RecordStatus {
  /**
   * `holds`: it passed, and nothing that it depends on differs. `failed`: it failed, and nothing differs.
   * `stale`: it has records, but each differs in something. `none`: it has none.
   */
  readonly state: 'holds' | 'failed' | 'stale' | 'none';
  /** A whole clause, such as `it ran price in libs/price.ts, which has changed`. */
  readonly why: string;
  /** What its latest record could not follow. The static doubts about those things stay. */
  readonly gaps: readonly string[];
  /** How long it took when it last ran. */
  readonly milliseconds?: number | undefined;
}

/** What a record needs to be true in the task itself, where prerequisites have run and the real variables are set. */
export interface Proviso {
  readonly salt: Variables['salt'];
  /** The `digestOfValue` of each variable that the test read. Null is for one that was not set. */
  readonly variables: Readonly<Record<string, string | null>>;
  /** The `printOfPath` of each path that git ignores. */
  readonly paths: Readonly<Record<string, string>>;
}

/** A record that holds. */
export interface HeldRecord {
  readonly proviso: Proviso;
  /** Whether it changes a global scope that it shares. It then runs whenever another file of that scope does. */
  readonly leavesResidue?: true | undefined;
  /** The absolute path of the gzipped JSON that its trace had as `coverage`. */
  readonly coverage?: string | undefined;
}

/** What only Nx and the command line know about a task. */
export interface TaskConditions {
  /** Whatever else may change a result: the configuration, forwarded arguments, `.env` files and runtime inputs. */
  readonly key: string;
  /** The variables that its runner would start with. */
  readonly environment: Readonly<Record<string, string | undefined>>;
}

export type ConditionsOf = (task: TargetId) => TaskConditions;
