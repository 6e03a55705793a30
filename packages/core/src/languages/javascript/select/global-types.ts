import { posix } from 'node:path';
import type { Unparsed } from '../../../model/language';
import type { Reason } from '../../../model/selection';
import type { Suite } from '../../../model/test-target';
import type { Project } from '../../../model/workspace';
import { keysOf } from '../../../select/json-changes';
import { modulesOf } from '../dependencies/suite-groups';
import type { ModuleFacts } from '../facts/model';
import type { Changes } from './changes';
import type { Cause } from './explain';

/** An edited file, with its facts in the base and in the head. */
export interface Versions {
  readonly path: string;
  readonly facts: readonly (ModuleFacts | Unparsed | undefined)[];
}

function isRetyped({ path, facts }: Versions, changes: Changes): boolean {
  const [before, after] = facts.map((each) => (each && 'typed' in each ? each.typed : undefined));
  return before === undefined || before !== after || changes.byPath.get(path)?.kind === 'declared';
}

/** A change to types that no file has to import: ambient declarations, or a package of `@types`. */
export function globalTypesCause(edited: readonly Versions[], changes: Changes): Cause | undefined {
  const ambient = edited.find(
    (file) =>
      isRetyped(file, changes) && file.facts.some((each) => each && ('unparsed' in each || each.ambient)),
  );
  if (ambient)
    return {
      kind: 'types',
      message: `checks types that ${ambient.path} may declare`,
      step: changes.stepOf(ambient.path),
    };
  if (!changes.packages.any) return undefined;
  const { head } = changes.comparison;
  for (const manifest of [...head.files.keys()].filter((path) => posix.basename(path) === 'package.json')) {
    const names = ['dependencies', 'devDependencies'].flatMap((field) => keysOf(head, manifest, field));
    for (const name of names.filter((each) => each.startsWith('@types/') || each === 'typescript')) {
      const cause = changes.packageCause(manifest, name);
      if (cause) return { ...cause, kind: 'types' };
    }
  }
  return undefined;
}

/** A runner that checks a whole project starts the checker only if one of its type tests runs. */
export function projectChecker(
  project: Project,
  suite: Suite,
  observers: ReadonlyMap<string, Reason>,
  edited: readonly Versions[],
  changes: Changes,
): [test: string, reason: Reason][] {
  const { typeChecks, typeTests } = modulesOf(suite);
  const [first] = typeTests;
  if (typeChecks !== 'project' || !first || typeTests.some((test) => observers.has(test))) return [];
  const retyped = new Set(edited.filter((file) => isRetyped(file, changes)).map(({ path }) => path));
  const path =
    changes.finder('types', (each) => retyped.has(each) || each.endsWith('.json'))(project) ??
    changes.packages.origin;
  if (!path) return [];
  const message = `starts the type check of ${project.name}`;
  return [[first, { kind: 'types', message, chain: [changes.stepOf(path)] }]];
}
