import { posix } from 'node:path';
import type { Project, TargetSelection } from '@nx-impact/core/model';

/**
 * Nx's plugins put a file's name into a shell command unquoted, and Jest then reads it as a regular expression. With
 * any other character the task may run another file, or none. Nx also splits its list of targets at commas.
 */
const PLAIN_NAME = /^(?!-)[\p{L}\p{N}_./@-]+$/u;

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
  const files = selected.map((file) => posix.relative(project.root, file));
  const wanted = files.map((file) => `${parent}--${file}`);
  const isUsable =
    files.every((file) => PLAIN_NAME.test(file)) &&
    wanted.every((name) => Object.hasOwn(project.targets, name));
  return isUsable ? wanted : undefined;
}
