import type { Reason } from '../../../model/selection';
import type { Suite } from '../../../model/test-target';
import type { Project } from '../../../model/workspace';
import { isSnapshot } from '../extensions';
import { isProse } from '../file-roles';
import type { Changes } from './changes';

/**
 * A runner that compiles all its tests together fails on an error in any file of that program, whichever tests it then
 * runs. Types, templates and styles all count, so one test runs for any change that the program may hold.
 */
export function compileStarter(
  project: Project,
  suite: Suite,
  observers: ReadonlyMap<string, Reason>,
  changes: Changes,
): [test: string, reason: Reason][] {
  const [first] = suite.tests;
  if (!suite.compilesTogether || !first || observers.size > 0) return [];
  const mayBeCompiled = (path: string): boolean => !isProse(path) && !isSnapshot(path);
  const path = changes.finder('compiled', mayBeCompiled)(project) ?? changes.packages.origin;
  if (!path) return [];
  const message = `starts the compiler, which checks all the tests of ${project.name} together`;
  return [[first, { kind: 'types', message, chain: [changes.stepOf(path)] }]];
}
