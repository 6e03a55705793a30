import type { Node } from 'oxc-parser';
import { pathOf, targetsOf, unwrapped } from './names';
import type { Found, Recogniser } from './places';

/** Which names an assignment or a loop takes its value from, as `scope:target<-source`. */
export const flows: Recogniser = ({ node, scope, declares }) => {
  const flow = (target: Node, value: Node | null): Found[] =>
    targetsOf(target).flatMap((name) =>
      sourcesOf(value).map((source) => ({ kind: 'flow', name: `${scope || 'module'}:${name}<-${source}` })),
    );
  if (declares) return [];
  switch (node.type) {
    case 'VariableDeclarator':
      return flow(node.id, node.init);
    case 'AssignmentExpression':
    case 'ForOfStatement':
    case 'ForInStatement':
      return flow(node.left, node.right);
    default:
      return [];
  }
};

/** A call is one source: what it does with its arguments is not known here. */
function sourcesOf(value: Node | null): string[] {
  const sources: string[] = [];
  for (const pending = [value]; pending.length > 0;) {
    const wrapped = pending.pop();
    if (!wrapped) continue;
    const node = unwrapped(wrapped);
    const path = pathOf(node);
    if (path && path !== 'undefined') sources.push(path);
    else for (const operand of operandsOf(node).toReversed()) pending.push(operand);
  }
  return sources;
}

function operandsOf(node: Node): readonly (Node | null)[] {
  switch (node.type) {
    case 'BinaryExpression':
    case 'LogicalExpression':
      return [node.left, node.right];
    case 'ConditionalExpression':
      return [node.consequent, node.alternate];
    case 'UnaryExpression':
    case 'SpreadElement':
    case 'YieldExpression':
      return [node.argument];
    case 'AssignmentExpression':
      return [node.right];
    case 'TemplateLiteral':
      return node.expressions;
    case 'ArrayExpression':
      return node.elements;
    case 'ObjectExpression':
      return node.properties;
    case 'Property':
      return [node.value];
    default:
      return [];
  }
}
