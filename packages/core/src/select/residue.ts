// Where test files share a global scope they run together, unless their records show what each leaves in it.
import { isBuiltin } from 'node:module';
import { once } from '../model/memoise';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { NarrowableTarget } from '../model/test-target';
import type { TestRecord } from '../records/record';
import { countsForRecord } from '../trace/variable-names';
import { type SharedWrite, sharedWrites } from './shared-writes';

/** A test file of one scope, or one that the change has removed from it. */
interface Sharer {
  readonly record: TestRecord;
  /** Its record holds, so it leaves what it left before. The task runs it beside the files that are selected. */
  readonly holds: boolean;
}

/** What has to run with any file of a scope. */
export interface Company {
  readonly tests: ReadonlySet<string>;
  /** The entries of a residue that no other file can meet. */
  readonly foreseen: readonly string[];
}

const VARIABLE = 'process.env.';
/** Node reads these itself, and so no record lists all their readers. */
const READ_BY_NODE = /^(TZ|LANG|LC_\w+|NODE_\w+|UV_\w+)$/;

/** The answer is undefined if all the files of the target's scope have to run together. */
type CompanyIn = (
  target: NarrowableTarget,
  latestOf: (test: string) => TestRecord | undefined,
  held: ReadonlyMap<string, unknown>,
) => Promise<Company | undefined>;

export function companyFinder(comparison: Comparison, workingTree: Snapshot): CompanyIn {
  const writes = once(() => sharedWrites(comparison, workingTree));
  const removed = comparison.changes.flatMap(({ kind, path }) => (kind === 'removed' ? path : []));
  const edited = new Set(comparison.changes.flatMap(({ kind, path }) => (kind === 'added' ? [] : path)));
  return async ({ suites }, latestOf, held) => {
    const tests = suites.flatMap(({ sharesGlobals, tests, modules }) =>
      sharesGlobals ? tests.filter((test) => !modules?.typeTests.includes(test)) : [],
    );
    // A file that is new has no record yet. The task watches it, and runs the others if it leaves something behind.
    const added = tests.filter((test) => !latestOf(test));
    if (tests.length === 0 || added.some((test) => comparison.base.files.has(test))) return undefined;
    const sharers = [...tests, ...removed].flatMap((test) => {
      const record = latestOf(test);
      return record ? [{ record, holds: held.has(test) }] : [];
    });
    const company = companyOf(sharers);
    const mayBeMade = ({ path, isNew, library }: SharedWrite): boolean => {
      // A specifier that names none of their packages is an alias, and the workspace's modules are new for each file.
      if (library && !isBuiltin(library) && !sharers.some(({ record }) => uses(record, library)))
        return false;
      // No record knows a new file, and a test gets to one by way of an edited file.
      const ways = isNew ? edited : new Set([path]);
      return added.length > 0 || sharers.some(({ record, holds }) => !holds && reaches(record, ways));
    };
    return company && !(await writes()).some(mayBeMade) ? company : undefined;
  };
}

/**
 * A file whose record does not hold may leave other values than it did. Where those are variables, the records say who
 * reads them. The answer is undefined if any file may meet a difference.
 */
function companyOf(sharers: readonly Sharer[]): Company | undefined {
  if (sharers.length === 0 || sharers.some(({ record }) => !record.residue)) return undefined;
  const running = new Set(sharers.filter(({ record, holds }) => !holds && record.residue?.length));
  const foreseen = new Set<string>();
  // A reader may in turn leave something else.
  for (const { record } of running) {
    for (const entry of record.residue ?? []) {
      const name = entry.slice(VARIABLE.length);
      if (!entry.startsWith(VARIABLE) || !hasKnownReaders(name)) return undefined;
      foreseen.add(entry);
      for (const other of sharers) if (mayRead(other.record, name)) running.add(other);
    }
  }
  return { tests: new Set(Array.from(running, ({ record }) => record.file)), foreseen: [...foreseen].sort() };
}

function uses({ packages }: TestRecord, specifier: string): boolean {
  return packages.some(([name]) => `${specifier}/`.startsWith(`${name}/`));
}

function reaches({ code }: TestRecord, paths: ReadonlySet<string>): boolean {
  return code.files.some(([file]) => paths.has(file));
}

function hasKnownReaders(name: string): boolean {
  return countsForRecord(name, false) && !READ_BY_NODE.test(name);
}

function mayRead({ variables, gaps }: TestRecord, name: string): boolean {
  return gaps.length > 0 || Object.hasOwn(variables.actual, name);
}
