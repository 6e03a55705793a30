import { posix } from 'node:path';
import type { TargetSelection } from '@nx-impact/core/model/selection';
import type { Project } from '@nx-impact/core/model/workspace';

/** The tasks such as `test-ci--src/a.spec.ts` that run the selected files. Undefined unless each file has one. */
export function atomizedTargets(
  { target, selected }: TargetSelection,
  project: Project,
): string[] | undefined {
  const names = Object.keys(project.targets).filter(
    (name) => project.targets[name]!.nonAtomizedTarget === target,
  );
  // Each task's name starts with that of their parent.
  const [parent] = names.toSorted((a, b) => a.length - b.length);
  const wanted = selected.map((file) => `${parent}--${posix.relative(project.root, file)}`);
  // Nx splits its list of targets at commas.
  return wanted.every((name) => Object.hasOwn(project.targets, name) && !name.includes(','))
    ? wanted
    : undefined;
}
