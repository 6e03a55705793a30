import type { Suite } from '../../../model/test-target';
import type { LoadCall, ModuleFacts, Unit } from '../facts/model';
import type { Changes } from './changes';
import { describe } from '../dependencies/describe';
import { type Cause, nameOf, stepAt } from './explain';
import type { Vertex } from '../dependencies/graph';
import { signatureOf } from '../dependencies/subject';
import type { View } from '../dependencies/view';

/** A text that changes if the edit of a file can alter what names in other files stand for, or what is known of them. */
export function interfaceOf(facts: ModuleFacts): string {
  return JSON.stringify([
    facts.requests.map(({ specifier, style, loads, call }) => [specifier, style, loads, call]),
    [facts.imports, facts.exports, facts.stars, facts.commonJs, facts.bareSyntax, facts.constEnums?.names],
    facts.units.map(interfaceOfUnit),
  ]);
}

/** What the descriptions of other files take from a unit, beyond the fact that they link to it. */
function interfaceOfUnit(unit: Unit): unknown {
  const { name, kind, value, keeps, resultKeeps, foreignHeritage, loading, result } = unit;
  const memberNames = unit.members?.map((member) => member.name);
  const typeSignature = kind === 'type' && unit.signature;
  const mayWrap = result?.isCall ?? result?.holds;
  const wrapping = mayWrap && [result?.isCall, result?.holds, result?.calls?.map(shapeOf)];
  const parents = unit.references.flatMap(({ use, to, path }) =>
    use === 'extends' || use === 'implements' ? [[to, path]] : [],
  );
  return [
    [name, kind, value, keeps, resultKeeps, foreignHeritage, memberNames],
    [typeSignature, loading?.isCall, loading?.calls?.map(shapeOf), wrapping],
    parents,
  ];
}

function shapeOf({ callee, annotated, form, methods }: LoadCall): unknown {
  return [callee, annotated, form, methods];
}

/** Compares a vertex of the head's graph with the same subject in the base. */
export function codeCause(
  vertex: Vertex,
  base: View,
  suites: readonly Suite[],
  changes: Changes,
): Cause | undefined {
  const { subject, description } = vertex;
  const { kind, file } = subject;
  if (
    kind === 'test' ||
    kind === 'entry' ||
    kind === 'content' ||
    kind === 'package' ||
    kind === 'generated' ||
    kind === 'unknown'
  ) {
    return undefined;
  }
  const change = changes.byPath.get(file);
  const { base: before, head: after } = changes.comparison;
  const ignored = !change && before.files.get(file)?.blob !== after.files.get(file)?.blob;
  if (ignored) return undefined;
  const earlierRequests = kind === 'load' ? base.program.module(file)?.facts.requests : undefined;
  for (const { specifier } of earlierRequests ?? []) {
    const config = changes.manifests.aliasing(specifier);
    if (!config) continue;
    return {
      kind: 'runner-config',
      message: `imports ${specifier}, which ${config} now maps`,
      step: changes.stepOf(config),
    };
  }
  const earlier = change?.kind === 'declared' ? undefined : describe(base, suites, subject);
  if (earlier && signatureOf(earlier) === signatureOf(description)) return undefined;

  const note = earlier?.print === 'absent' ? 'added' : change ? 'changed' : 'refers to something else';
  const step = stepAt(vertex, note);
  if (kind === 'load') return { kind: 'loads', message: `loads ${file}, whose load-time code changed`, step };
  if (kind === 'exports')
    return { kind: 'uses', message: `may use any export of ${file}, and they changed`, step };
  if (kind === 'check' || kind === 'type')
    return { kind: 'types', message: `checks types that changed in ${file}`, step };
  return {
    kind: subject.name?.startsWith('<') ? 'loads' : 'uses',
    message: `uses ${nameOf(subject)} in ${file}`,
    step,
  };
}
