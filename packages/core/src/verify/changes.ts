import type { Both, Definition, Probe, Survey } from './model';

/** A function that both revisions have, and that may behave differently. */
export interface ChangedFunction {
  readonly id: string;
  readonly file: string;
  readonly language: string;
  readonly versions: Both<Definition>;
  /** The indexes of the probes that stand for the change. */
  readonly probes: Both<readonly number[]>;
}

export interface FileChanges {
  readonly changed: readonly Pick<ChangedFunction, 'versions' | 'probes'>[];
  readonly added: readonly Definition[];
  readonly removed: readonly Definition[];
  /** The names of the constants and fields that changed, or are made from one that did. */
  readonly values: readonly string[];
}

export const NOTHING: Survey = { definitions: [], privates: {} };

export function isFunction({ role }: Definition): boolean {
  return role !== 'value' && role !== 'class' && role !== 'import';
}

/**
 * A function counts as changed with its own code, and with a constant, a field or an import that it uses. A function
 * that it calls gets a verdict of its own. `touched` are the new version's lines that use another file's changed constant.
 */
export function compareSurveys(surveys: Both<Survey>, touched: readonly number[] = []): FileChanges {
  const byName = ({ definitions }: Survey) => new Map(definitions.map((each) => [each.name, each]));
  const [old, next] = [byName(surveys.old), byName(surveys.new)];
  const values = changedValues(old, next);
  const usesChanged = ({ uses }: Pick<Probe, 'uses'>) => uses.some((name) => values.has(name));
  const isTouched = ({ line, endLine }: Probe) => touched.some((each) => each >= line && each <= endLine);
  const hasFunction = (all: typeof old, { name }: Definition) =>
    [all.get(name) ?? []].flat().some(isFunction);

  const changed = [...next.values()].filter(isFunction).flatMap((after) => {
    const before = old.get(after.name);
    if (!before || !isFunction(before)) return [];
    if (before.print === after.print && !usesChanged(after) && !after.probes.some(isTouched)) return [];
    const probes = {
      old: unmatched(before.probes, after.probes, () => false),
      new: unmatched(after.probes, before.probes, (probe) => usesChanged(probe) || isTouched(probe)),
    };
    return { versions: { old: before, new: after }, probes };
  });
  return {
    changed,
    added: [...next.values()].filter((each) => isFunction(each) && !hasFunction(old, each)),
    removed: [...old.values()].filter((each) => isFunction(each) && !hasFunction(next, each)),
    values: [...values].filter(
      (name) => /^(value|enclosed)$/.test(next.get(name)?.role ?? '') && old.has(name),
    ),
  };
}

function changedValues(
  old: ReadonlyMap<string, Definition>,
  next: ReadonlyMap<string, Definition>,
): Set<string> {
  const values = new Set<string>();
  for (const name of new Set([...old.keys(), ...next.keys()])) {
    const versions = [old.get(name), next.get(name)];
    const hasOwnVerdict = versions.every((each) => each && !/^(value|import|enclosed)$/.test(each.role));
    if (!hasOwnVerdict && versions[0]?.print !== versions[1]?.print) values.add(name);
  }
  for (const name of values)
    for (const other of next.values())
      if (other.role === 'value' && other.uses.includes(name)) values.add(other.name);
  return values;
}

/** Where one of several equal probes is new, any may be the one, so all count. */
function unmatched(
  own: readonly Probe[],
  others: readonly Probe[],
  counts: (probe: Probe) => boolean,
): number[] {
  const occurrences = (probes: readonly Probe[], { print }: Probe) =>
    probes.filter((each) => each.print === print).length;
  return own.flatMap((probe, index) =>
    counts(probe) || occurrences(own, probe) > occurrences(others, probe) ? index : [],
  );
}

/** The private fields that the versions declare differently, and the classes whose instances may be laid out differently. */
export function layoutChanges(files: readonly Both<Survey>[]): { fields: Set<string>; classes: Set<string> } {
  const fields = files.flatMap(({ old, new: next }) =>
    Object.keys({ ...old.privates, ...next.privates }).filter(
      (name) => old.privates[name] !== next.privates[name],
    ),
  );
  const classes = files.flatMap(({ old, new: next }) => {
    const isKept = ({ name, print }: Definition) =>
      old.definitions.some((each) => each.name === name && each.print === print);
    return next.definitions
      .filter((each) => each.role === 'class' && !isKept(each))
      .map(({ path }) => path.at(-1) ?? '');
  });
  return { fields: new Set(fields), classes: new Set(classes) };
}
