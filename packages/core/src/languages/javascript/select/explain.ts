import type { Reason, ReasonKind, Step } from '../../../model/selection';
import type { Edge, Vertex } from '../dependencies/graph';
import type { Route } from '../dependencies/search';
import { type Subject, symbolOf } from '../dependencies/subject';

/** Why a vertex counts as changed. */
export interface Cause {
  readonly kind: ReasonKind;
  /** Completes "The test …". */
  readonly message: string;
  readonly step: Step;
}

export function explain(route: Route, cause: Cause): Reason {
  const steps = route.flatMap(stepOf).reverse();
  // Every route starts with the test and the loading of its own file, so only a later load says anything.
  const passesLoad = route.some(({ from }, index) => index > 1 && from.subject.kind === 'load');
  const atLoad = cause.kind === 'uses' && passesLoad;
  const message = atLoad ? `${cause.message}, as a module loads` : cause.message;
  const certainKind = atLoad ? 'loads' : cause.kind;
  const kind = route.some(({ link }) => link.isGuess) ? 'widened' : certainKind;
  return { kind, message, chain: [cause.step, ...steps] };
}

export function stepAt({ subject, description }: Vertex, note: string): Step {
  return { file: subject.file, line: description.line ?? 1, symbol: symbolOf(subject), note };
}

export function nameOf({ name = '', member }: Subject): string {
  if (name.startsWith('<')) return 'a top-level statement';
  return member ? `${name}.${member}` : name;
}

function stepOf({ from, link, to }: Edge): Step[] {
  const note = link.note ?? noteOf(from.subject, to.subject);
  return note ? [{ ...stepAt(from, note), line: link.line ?? from.description.line ?? 1 }] : [];
}

/** A step that stays in one place would tell the reader nothing, and so has no note. */
function noteOf(from: Subject, to: Subject): string | undefined {
  const samePlace = from.file === to.file && from.name === to.name;
  switch (to.kind) {
    case 'load':
    case 'entry':
      return from.file === to.file ? undefined : `loads ${to.file}`;
    case 'exports':
      return `may use any export of ${to.file}`;
    case 'member':
      return samePlace ? `has the member ${to.member}` : `uses ${nameOf(to)}`;
    case 'unit':
    case 'call':
    case 'open':
    case 'value':
      if (samePlace || to.name?.startsWith('<')) return undefined;
      return from.kind === 'load' ? `uses ${nameOf(to)} as it loads` : `uses ${nameOf(to)}`;
    case 'content':
      return from.file === to.file ? undefined : `reads ${to.file}`;
    case 'package':
      return `loads the package ${to.name}`;
    case 'generated':
      return to.name ? `loads what ${to.file} builds` : `uses the generated ${to.file}`;
    case 'type':
    case 'check':
      return to.name ? `names the type of ${nameOf(to)}` : `names the types of ${to.file}`;
    case 'test':
    case 'unknown':
      return undefined;
  }
}
