import type { Relation } from '../../model/graph';
import type { Captures } from './captures';
import type { Declarations } from './declarations';
import type { Expressions } from './expressions';
import { CALL, LITERAL, type Reference, UNKNOWN } from './facts';
import type { Syntax } from './syntax';

/** Every name that may lead out of its function, in source order. */
export function findReferences(
  root: Syntax,
  captured: Captures,
  declarations: Declarations,
  { pathOf, isLocal, isBinding }: Expressions,
): Reference[] {
  const unwrapped = (node: Syntax): Syntax => {
    const inner = captured('same').get(node)?.as;
    return inner ? unwrapped(inner) : node;
  };
  const having = (capture: string) => new Set([...captured(capture).keys()].map(unwrapped));
  const [callees, bases] = [having('callee'), having('inherits')];
  const relationOf = (node: Syntax, isCall: boolean): Relation => {
    if (bases.has(node)) return 'inherits';
    if (isCall || callees.has(node)) return 'calls';
    const isType = (outer: Syntax) => captured('annotation').has(outer);
    return isType(node) || node.closest(isType) ? 'type-reference' : 'references';
  };

  const references: Reference[] = [];
  root.walk((node) => {
    if (['ignore', 'import', 'namespace'].some((capture) => captured(capture).has(node))) return false;
    const { object, property } = captured('member').get(node) ?? captured('invoke').get(node) ?? {};
    if (!property) {
      if (!captured('identifier').has(node)) return true;
      const isDeclared = ['name', 'property', 'field', 'self'].some((capture) => captured(capture).has(node));
      if ((isDeclared && !bases.has(node)) || isBinding(node) || isLocal(node)) return false;
    }
    const isCall = captured('invoke').has(node) || captured('bare-call').has(node);
    const name = property ?? node;
    const whole = property ? [...(object ? pathOf(object) : []), property.text] : pathOf(node);
    const path = whole.at(-1) === CALL ? whole.slice(0, -1) : whole;
    const relation = relationOf(node, isCall);
    // Reading an attribute of an unknown value names no symbol.
    if (relation === 'calls' || (path[0] !== UNKNOWN && path[0] !== LITERAL)) {
      references.push({
        scope: declarations.enclosing(node)?.name ?? '',
        relation,
        path,
        receiver: object && (/\w*$/.exec(object.text.slice(-60))?.[0] ?? ''),
        line: name.line,
        column: name.column + name.text.lastIndexOf('\\') + 1,
      });
    }
    return property !== undefined;
  });
  return references.sort((a, b) => a.line - b.line || a.column - b.column);
}
