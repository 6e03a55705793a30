import type { AssumedVariables, Proviso, TargetId } from '@nx-impact/core/model';

/** `off` or `shadow`. Set by the user. */
export const MODE_VARIABLE = 'NX_IMPACT';
/** The absolute path of the plan. Every Nx command sets it anew, so one that a task starts inherits no plan. */
export const PLAN_VARIABLE = 'NX_IMPACT_PLAN';

/** What one Nx command skips. It is a file, because skip lists outgrow an environment variable. */
export interface Plan {
  readonly root: string;
  /** Unless the user's shell asks for shadow mode: `none` is a full run that says nothing. */
  readonly mode: 'narrow' | 'shadow' | 'none';
  /** The values that the plan was made for. Nx's daemon may hold others than the user's shell does. */
  readonly assumes: Readonly<Record<string, string>>;
  /** For the tasks to print, when nothing else can. */
  readonly warnings: readonly string[];
  /** Why no task is narrowed. */
  readonly refusal?: string | undefined;
  readonly tasks: readonly PlannedTask[];
  /** The command fails if Nx does not start one of these. */
  readonly required?: readonly RequiredTask[];
  /** What to add to the message of that failure. */
  readonly remarks?: readonly string[];
  /** The variables that Nx hashes, for the hook to set when the mode is `narrow`. */
  readonly inputs?: Readonly<Record<string, string>>;
  /** For the hook to set, so that runners which no config wires find this plan. */
  readonly variables?: Readonly<Record<string, string>>;
}

/** How a task depends on files that Nx does not connect with it. */
export interface Advice {
  /** A sentence that names the tests and the files. */
  readonly finding: string;
  /** An entry for the option `dependencies`, or where that cannot help, a sentence with the line to add. */
  readonly mend: { readonly tests: readonly string[]; readonly paths: readonly string[] } | string;
}

export interface RequiredTask extends TargetId, Advice {
  /** Whether Nx has said that it does not find the task affected. */
  readonly isOverlooked: boolean;
}

interface Variable {
  readonly name: string;
  readonly value: string;
}

export interface Skip {
  /** `shard`: the file is another shard's. */
  readonly by: 'proof' | 'record' | 'shard';
  /** The file runs after all unless this is true in the task. */
  readonly proviso?: Proviso | undefined;
  /** Whether it changes a global scope that it shares. It then runs whenever another file of that scope does. */
  readonly leavesResidue?: true | undefined;
  /** The absolute path of the gzipped JSON that the trace of its record had as `coverage`. */
  readonly coverage?: string | undefined;
  /** How long it took when it last ran. */
  readonly milliseconds?: number | undefined;
}

/** An entry of Nx's cache, with the reports that a task would write again. */
export interface EarlierReport {
  /** The absolute path of the folder that stands for the workspace. */
  readonly folder: string;
  /** Paths from the workspace root. */
  readonly outputs: readonly string[];
  /** The absolute path of what the task printed. */
  readonly terminalOutput: string;
}

export interface PlannedTask extends TargetId {
  readonly configuration?: string | undefined;
  /** Paths from the workspace root, with the likeliest failures first. A file in neither list runs. */
  readonly selected: readonly string[];
  readonly skipped: readonly string[];
  /** The selected files that run only for the browsers that cannot be recorded. Their records hold for the others. */
  readonly passedWhereRecorded?: readonly string[] | undefined;
  /** What a selected file may leave in a shared global scope, since every file that can meet it is selected too. */
  readonly foreseenResidue?: readonly string[] | undefined;
  /** By skipped file. One that has no entry is skipped by proof, and has no record. */
  readonly skips?: Readonly<Record<string, Skip>> | undefined;
  /** The variable that is an input of the task. Nothing is skipped unless it has this value. */
  readonly input?: Variable;
  /** The variables that the runner's config read. Nothing is skipped if one has another value in the task. */
  readonly assumedVariables?: AssumedVariables | undefined;
  /** For a task that only starts another through Nx: what the hook of that Nx plans. */
  readonly relay?: Required<Pick<Plan, 'tasks' | 'inputs'>>;
  /** For a task that is started so: the one that the user's command has. */
  readonly standsFor?: TargetId;
  /** Set if the runner need not even start, as long as every file stays skipped. */
  readonly idle?: { readonly report?: EarlierReport } | undefined;
  /** Why some of its files run whatever the change is, for the task to print. */
  readonly remark?: string | undefined;
  /** Why this task is not narrowed. */
  readonly refusal?: string | undefined;
}
