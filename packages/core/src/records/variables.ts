import type { TaskConditions } from '../model/record';
import type { Observation, Variables } from '../model/trace';
import { digestOfValue } from '../trace/prints';
import { countsForRecord } from '../trace/variable-names';
import type { RecordedVariables } from './record';

/** The engine reads these without a trace. */
const READ_NATIVELY = ['TZ'];
/** A config that reads more of the variables that are set has copied them all, which must not void every record. */
const MOST_READ_BY_NAME = 12;
const LOOKS_LIKE_VARIABLE = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/;

/**
 * The variables that a record depends on. Those that differ between machines and between CI runs would void every
 * record, so they count only if the workspace's own code that ran mentions them. `ofConfig` are those that the
 * runner's config reads, before anything watches.
 */
export function recordVariables(
  observations: readonly Observation[],
  mentions: ReadonlySet<string>,
  { salt, digests }: Variables,
  { environment }: TaskConditions,
  ofConfig: readonly string[],
): RecordedVariables {
  const isCopied = observations.some(({ copiesVariables }) => copiesVariables);
  const mayBeVariable = (name: string): boolean =>
    Object.hasOwn(digests, name) || LOOKS_LIKE_VARIABLE.test(name);
  const fromCopies = isCopied ? [...mentions].filter(mayBeVariable) : [];
  const read = new Set([
    ...READ_NATIVELY,
    ...observations.flatMap(({ variables }) => variables),
    ...fromCopies,
  ]);
  const counts = (name: string): boolean => countsForRecord(name, mentions.has(name));
  const names = [...read].filter(counts).sort();
  // The task has its own check of the config's variables, so they are no part of the proviso.
  const isCopiedByConfig =
    ofConfig.filter((name) => Object.hasOwn(environment, name)).length > MOST_READ_BY_NAME;
  const expected = [...new Set([...names, ...(isCopiedByConfig ? [] : ofConfig.filter(counts))])].sort();
  return {
    salt,
    inherited: Object.fromEntries(
      expected.map((name) => [name, digestOfValue(salt, name, own(environment, name))]),
    ),
    actual: Object.fromEntries(names.map((name) => [name, own(digests, name) ?? null])),
  };
}

/** The variables that the task would now inherit with another value. */
export function changedVariables(
  { salt, inherited }: RecordedVariables,
  { environment }: TaskConditions,
): string[] {
  return Object.keys(inherited).filter(
    (name) => inherited[name] !== digestOfValue(salt, name, own(environment, name)),
  );
}

function own<Value>(table: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
