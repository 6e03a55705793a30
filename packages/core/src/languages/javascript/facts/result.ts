import type { Node } from 'oxc-parser';
import type { File } from './file';
import { fingerprint } from './fingerprint';
import { describeLoading } from './loading';
import { OWN_EXPORTS, type Result, TRACKED_ARGUMENTS, type Unit } from './model';
import { Scope } from './scope';
import { eachChild, type FunctionNode, isFunction, returnedBy, unwrap } from './syntax';

/** Describes the expression that a function ends by returning, where calling the function may leave some of it unrun. */
export function describeResult(
  file: File,
  node: FunctionNode,
  references: Unit['references'],
): Result | undefined {
  const { body } = node;
  // A local variable that holds a module is followed only through the whole function.
  const loads = references.some(({ to }) => typeof to === 'number' && to !== OWN_EXPORTS);
  if (node.async || node.generator || !body || loads) return undefined;
  const value = body.type === 'BlockStatement' ? lastReturned(body.body) : body;
  if (!value || !/^(Call|Object|Array|(Arrow)?Function)Expression$/.test(unwrap(value).type))
    return undefined;

  const scope = new Scope();
  if (node.type === 'FunctionExpression' && node.id) scope.declare(node.id.name);
  for (const parameter of node.params) scope.declarePattern(parameter);
  if (body.type === 'BlockStatement') scope.declareHoisted(body).declareBlock(body.body);
  const loading = describeLoading(file, { nodes: [value], form: 'expression' }, scope) ?? { print: '' };
  if (loading.accessors || loading.runs === 'whole') return undefined;

  const isCall = unwrap(value).type === 'CallExpression' && loading.calls && returnedBy(node).length === 1;
  const [line, column] = file.source.locate(value.start);
  const print = fingerprint([node], 'runtime', { omit: new Set([value]) }) + loading.print;
  const holds = heldParameters(node, value);
  return { ...loading, print, line, column, ...(isCall && { isCall }), ...(holds.length > 0 && { holds }) };
}

/** The parameters that are only put into the result whole, or start its chain of calls, or are closed over in it. */
function heldParameters(node: FunctionNode, result: Node): number[] {
  const held = new Set<Node>();
  const hold = (wrapped: Node | null, isReceiver = false): void => {
    const value = wrapped && unwrap(wrapped);
    if (!value) return;
    if (value.type === 'Identifier' || isFunction(value)) held.add(value);
    else if (value.type === 'MemberExpression') {
      if (isReceiver && !value.computed) hold(value.object);
    } else if (value.type === 'ArrayExpression') value.elements.forEach((each) => hold(each));
    else if (value.type === 'ObjectExpression') {
      for (const each of value.properties)
        if (each.type === 'Property' && !each.computed) [each.key, each.value].forEach((part) => hold(part));
    } else if (value.type === 'CallExpression') {
      if (unwrap(value.callee).type !== 'Identifier' && !isFunction(unwrap(value.callee)))
        hold(value.callee, true);
      value.arguments.slice(0, TRACKED_ARGUMENTS).forEach((each) => hold(each));
    }
  };
  hold(result);

  const used = new Set<string>();
  const search = (child: Node): void => {
    if (held.has(child)) return;
    if (child.type === 'Identifier' || child.type === 'JSXIdentifier') used.add(child.name);
    else eachChild(child, search);
  };
  if (node.body) search(node.body);
  for (const parameter of node.params) if (parameter.type !== 'Identifier') search(parameter);
  if (used.has('arguments') || used.has('eval')) return [];
  return node.params
    .filter((each) => !(each.type === 'Identifier' && each.name === 'this'))
    .flatMap((each, index) => (each.type === 'Identifier' && !used.has(each.name) ? [index] : []));
}

function lastReturned(statements: readonly Node[]): Node | null {
  const last = statements.at(-1);
  return last?.type === 'ReturnStatement' ? last.argument : null;
}
