import type { Snapshot } from '@nx-impact/core/model/snapshot';
import type { TargetId, TestTarget } from '@nx-impact/core/model/test-target';
import type { Project, Target, Workspace } from '@nx-impact/core/model/workspace';

export interface RunnerTarget {
  readonly id: TargetId;
  readonly project: Project;
  readonly target: Target;
}

export interface Runner {
  readonly name: string;
  /** Whether the target starts this runner. Cheap: it looks at the target alone. */
  recognises(target: Target): boolean;
  /** One answer for each target, in order. `head` is the working tree. */
  describe(targets: readonly RunnerTarget[], workspace: Workspace, head: Snapshot): Promise<TestTarget[]>;
}
