import type { Suite } from '../../../model/test-target';
import type { LoadCall, ModuleFacts } from '../facts/model';
import type { Changes } from './changes';
import { describe } from '../dependencies/describe';
import { type Cause, nameOf, stepAt } from './explain';
import type { Vertex } from '../dependencies/graph';
import { signatureOf } from '../dependencies/subject';
import type { View } from '../dependencies/view';

/** Changes if the edit of a file can alter what names in other files stand for, or what is known of them. */
export function interfaceOf(facts: ModuleFacts): string {
  return JSON.stringify([
    facts.requests.map(({ specifier, style, loads, call }) => [specifier, style, loads, call]),
    [facts.imports, facts.exports, facts.stars, facts.commonJs],
    facts.units.map(
      ({
        name,
        kind,
        value,
        keeps,
        resultKeeps,
        members,
        foreignHeritage,
        loading,
        result,
        references,
        signature,
      }) => [
        [name, kind, value, keeps, resultKeeps, foreignHeritage, members?.map((member) => member.name)],
        [
          kind === 'type' && signature,
          loading?.isCall,
          loading?.calls?.map(shapeOf),
          (result?.isCall ?? result?.holds) && [result?.isCall, result?.holds, result?.calls?.map(shapeOf)],
        ],
        references.flatMap(({ use, to, path }) =>
          use === 'extends' || use === 'implements' ? [[to, path]] : [],
        ),
      ],
    ),
  ]);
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
  for (const { specifier } of (kind === 'load' && base.program.module(file)?.facts.requests) || []) {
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
