import type { AssumedVariables, TargetId } from '@nx-impact/core/model/test-target';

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
  /** For the hook to set, so that runners which no config wires find this plan. */
  readonly variables?: Readonly<Record<string, string>>;
}

interface Variable {
  readonly name: string;
  readonly value: string;
}

export interface PlannedTask extends TargetId {
  readonly configuration?: string | undefined;
  /** Paths from the workspace root. A file in neither list runs. */
  readonly selected: readonly string[];
  readonly skipped: readonly string[];
  /** The variable that is an input of the task. Nothing is skipped unless it has this value. */
  readonly input?: Variable;
  /** The variables that are inputs of the tasks that consume its outputs. */
  readonly consumerInputs?: readonly Variable[];
  /** The variables that the runner's config read. Nothing is skipped if one has another value in the task. */
  readonly assumedVariables?: AssumedVariables | undefined;
  /** Why this task is not narrowed. */
  readonly refusal?: string | undefined;
  /** Set when the user accepts partial coverage, which no threshold should judge. */
  readonly dropsThresholds?: boolean;
}
