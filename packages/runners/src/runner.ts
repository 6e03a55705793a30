import type {
  Project,
  Snapshot,
  Target,
  TargetId,
  TargetSelection,
  TestTarget,
  Workspace,
} from '@nx-impact/core/model';
import type { Command } from './command/commands';

export interface RunnerTarget {
  readonly id: TargetId;
  readonly project: Project;
  readonly target: Target;
}

export interface TaskNarrowing {
  /** Passed to Nx after `--`. Nx forwards them to the task, and hashes them. */
  readonly args?: readonly string[];
  /** Nx does not hash these, so a task that needs them bypasses the cache. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface Runner {
  readonly name: string;
  /** Whether the target starts this runner. Cheap: it looks at the target and its `commandsOf` alone. */
  recognises(target: Target, commands: readonly Command[]): boolean;
  /** Whether the target keeps running. Such a target is listed only when it is named. */
  watches?(target: Target, commands: readonly Command[]): boolean;
  /** The arguments that turn coverage off, so that a few files can pass despite its thresholds. */
  readonly withoutCoverage?: readonly string[];
  /** Whether its records follow the processes and servers that a test uses, as those of an end-to-end test have to. */
  readonly followsSubject?: boolean;
  /** One answer for each target, in order. `head` is the working tree. */
  describe(targets: readonly RunnerTarget[], workspace: Workspace, head: Snapshot): Promise<TestTarget[]>;
  /** Has the next `describe` load again the configs that failed or hung. */
  forgetFailures?(head: Snapshot): void;
  /**
   * For a runner that cannot read the plan: how `nx-impact run` narrows one task, which has files both to run and to
   * skip. Undefined runs it whole.
   */
  narrowWith?(
    selection: TargetSelection,
    target: RunnerTarget,
    workspace: Workspace,
  ): TaskNarrowing | undefined;
  /** For an audit, where the other test files need a file's helpers: its text with no test left in it. */
  withoutTests?(text: string): string;
  /** For a runner that no config wires: the variables that make it read the plan, given those that Nx would pass on. */
  planVariables?(env: NodeJS.ProcessEnv, workspace: Workspace): Record<string, string>;
}
