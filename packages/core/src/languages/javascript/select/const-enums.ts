import type { Comparison } from '../../../model/snapshot';
import type { Cause } from './explain';
import type { Versions } from './global-types';
import type { Vertex } from '../dependencies/graph';

const TYPESCRIPT = /\.[cm]?tsx?$/;
const DECLARATIONS = /\.d(\.\w+)?\.[cm]?ts$/;

/** The changed files that may declare a `const enum`, which code can use without an import that leads to them. */
export function withConstEnums({ base, head }: Comparison, paths: readonly string[]): Set<string> {
  const typed = paths.filter((path) => TYPESCRIPT.test(path));
  const texts = typed.length > 0 ? [...base.readAll(typed), ...head.readAll(typed)] : [];
  return new Set(texts.filter(([, text]) => /\bconst\b[^;={]*\benum\b/.test(text)).map(([path]) => path));
}

/** The members of the ambient `const enum`s that changed. Code can use such an enum only by naming a member. */
export function changedEnumMembers(edited: readonly Versions[], comparison: Comparison): Map<string, Cause> {
  const members = new Map<string, Cause>();
  const declared = new Set(
    comparison.changes.filter(({ kind }) => kind === 'declared').map(({ path }) => path),
  );
  for (const { path, facts } of edited) {
    const [before, after] = facts.map((each) => (each && 'units' in each ? each.constEnums : undefined));
    const isAmbient = DECLARATIONS.test(path) || before?.ambient || after?.ambient;
    if (!isAmbient || (before?.print === after?.print && !declared.has(path))) continue;
    for (const member of [...(before?.members ?? []), ...(after?.members ?? [])]) {
      const message = `may use ${member} of a const enum in ${path}`;
      members.set(member, { kind: 'uses', message, step: { file: path, note: 'a const enum changed' } });
    }
  }
  return members;
}

export function enumCause({ description }: Vertex, members: ReadonlyMap<string, Cause>): Cause | undefined {
  const member = members.size > 0 ? description.names?.find((name) => members.has(name)) : undefined;
  return member === undefined ? undefined : members.get(member);
}
