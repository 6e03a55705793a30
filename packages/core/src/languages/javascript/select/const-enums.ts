import type { Comparison, Snapshot } from '../../../model/snapshot';
import type { LoadedFacts } from '../dependencies/loaded-facts';
import type { ConstEnums } from '../facts/model';
import type { Cause } from './explain';
import type { Versions } from './global-types';
import type { Vertex } from '../dependencies/graph';

const TYPESCRIPT = /\.[cm]?tsx?$/;
const CONST_ENUM = /\bconst\b[^;={]*\benum\b/;
const LITERAL_CONSTANT = /\bconst\s+[\w$]+\s*=\s*[\d'"`]/;
const DECLARATIONS = /\.d(\.\w+)?\.[cm]?ts$/;

/**
 * The changed files that may declare a `const enum`, or a constant that one is computed from. Code can use such an enum
 * without an import that leads to them.
 */
export function withConstEnums(
  { base, head }: Comparison,
  paths: readonly string[],
  seesWholeProgram: boolean,
): Set<string> {
  const withConstants = seesWholeProgram ? declaringIn(base, paths, LITERAL_CONSTANT) : [];
  return new Set([...declaringIn(base, paths), ...declaringIn(head, paths), ...withConstants]);
}

function declaringIn(snapshot: Snapshot, paths: readonly string[], declaration = CONST_ENUM): string[] {
  const typed = paths.filter((path) => TYPESCRIPT.test(path));
  const texts = typed.length > 0 ? [...snapshot.readAll(typed)] : [];
  return texts.filter(([, text]) => declaration.test(text)).map(([path]) => path);
}

/** The members of the ambient `const enum`s that changed. Code can use such an enum only by naming a member. */
export async function changedEnumMembers(
  edited: readonly Versions[],
  comparison: Comparison,
  head: LoadedFacts,
  seesWholeProgram: boolean,
): Promise<Map<string, Cause>> {
  const causes = new Map<string, Cause>();
  const changed = new Set<string>();
  const add = (path: string, enums: ConstEnums | undefined): void => {
    for (const member of enums?.members ?? []) {
      changed.add(member);
      if (!DECLARATIONS.test(path) && !enums?.ambient) continue;
      const message = `may use ${member} of a const enum in ${path}`;
      causes.set(member, { kind: 'uses', message, step: { file: path, note: 'a const enum changed' } });
    }
  };
  const declared = new Set(
    comparison.changes.filter(({ kind }) => kind === 'declared').map(({ path }) => path),
  );
  for (const { path, facts } of edited) {
    if (seesWholeProgram) for (const name of changedConstants(facts)) changed.add(name);
    const [before, after] = facts.map(enumsIn);
    const isSame = before?.print === after?.print && before?.ambient === after?.ambient;
    if (isSame && !declared.has(path)) continue;
    add(path, before);
    add(path, after);
  }
  if (changed.size === 0) return causes;

  // Any other enum may be computed from these, with no import that shows it.
  const others = new Set(declaringIn(comparison.head, [...comparison.head.files.keys()]));
  await head.load(others);
  for (const member of changed) {
    for (const path of others) {
      const facts = head.factsOf(path);
      if (!namesBehindEnums(facts).includes(member)) continue;
      others.delete(path);
      add(path, enumsIn(facts));
    }
  }
  return causes;
}

/** The constants of an edited file that hold another literal than before. An enum elsewhere may be computed from one. */
function changedConstants(versions: Versions['facts']): string[] {
  const [before = [], after = []] = versions.map((facts) => (facts && 'units' in facts ? facts.units : []));
  const earlier = new Map(before.map(({ name, print }) => [name, print]));
  return after
    .filter(
      ({ name, value, print }) => value === 'primitive' && earlier.has(name) && earlier.get(name) !== print,
    )
    .map(({ name }) => name);
}

/** The names that a file's enums are computed from, also as the modules that they come from spell them. */
function namesBehindEnums(facts: Versions['facts'][number]): string[] {
  const uses = enumsIn(facts)?.uses ?? [];
  const imports = facts && 'imports' in facts ? facts.imports : [];
  return [
    ...uses,
    ...imports.filter(([local]) => uses.includes(local)).flatMap(([, { path }]) => path ?? []),
  ];
}

function enumsIn(facts: Versions['facts'][number]): ConstEnums | undefined {
  return facts && 'units' in facts ? facts.constEnums : undefined;
}

export function enumCause({ description }: Vertex, members: ReadonlyMap<string, Cause>): Cause | undefined {
  const member = members.size > 0 ? description.names?.find((name) => members.has(name)) : undefined;
  return member === undefined ? undefined : members.get(member);
}
