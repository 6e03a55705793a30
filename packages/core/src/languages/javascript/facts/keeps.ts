import type { Node } from 'oxc-parser';
import { TRACKED_ARGUMENTS, type Unit } from './model';
import { eachChild, type FunctionNode, isFunction, returnedBy, unwrap } from './syntax';

const ARGUMENTS = [...Array(TRACKED_ARGUMENTS).keys()];

/** Shows which arguments a function only wraps, as `once` does. */
export function keptArguments(node: FunctionNode): Pick<Unit, 'keeps' | 'resultKeeps'> {
  const results = returnedBy(node);
  const keeps = keptBy(node);
  const inner = results.length > 0 && results.every(isFunction) ? results.map(keptBy) : [[]];
  const resultKeeps = ARGUMENTS.filter((index) => inner.every((kept) => kept.includes(index)));
  return { ...(keeps.length > 0 && { keeps }), ...(resultKeeps.length > 0 && { resultKeeps }) };
}

function keptBy(node: FunctionNode): number[] {
  if (node.async || node.generator || !node.body) return [];
  const held = new Set<Node>();
  const hold = (result: Node): void => {
    if (result.type === 'Identifier' || isFunction(result)) held.add(result);
    if (result.type !== 'ObjectExpression') return;
    for (const each of result.properties) {
      if (each.type === 'Property' && each.kind === 'init' && !each.computed) {
        held.add(each.key);
        // The language calls these by itself.
        if (!(each.key.type === 'Identifier' && /^(toString|valueOf|then)$/.test(each.key.name)))
          hold(unwrap(each.value));
      }
    }
  };
  returnedBy(node).forEach(hold);

  const inner = innerFunctions(node.body);
  for (const [, declaration] of inner) held.add(declaration);

  const used = new Set<string>();
  const search = (child: Node): void => {
    if (held.has(child)) return;
    if (child.type === 'Identifier' || child.type === 'JSXIdentifier') used.add(child.name);
    else eachChild(child, search);
  };
  search(node.body);
  const parameters = node.params.filter((each) => !(each.type === 'Identifier' && each.name === 'this'));
  for (const parameter of parameters) if (nameOf(parameter) === undefined) search(parameter);
  // An inner function can run only if more is done with it than to return it. The set grows as it is walked.
  for (const name of used) {
    for (const [own, declaration] of inner) if (own === name) eachChild(declaration, search);
  }
  if (used.has('arguments') || used.has('eval')) return [];
  return ARGUMENTS.filter((index) => {
    const parameter = parameters[index] ?? parameters.find(({ type }) => type === 'RestElement');
    if (!parameter) return true;
    const name = nameOf(parameter);
    return name !== undefined && !used.has(name);
  });
}

function nameOf(parameter: Node): string | undefined {
  const plain = parameter.type === 'RestElement' ? parameter.argument : parameter;
  return plain.type === 'Identifier' ? plain.name : undefined;
}

function innerFunctions(body: Node): [name: string, declaration: Node][] {
  return (body.type === 'BlockStatement' ? body.body : []).flatMap((statement): [string, Node][] => {
    if (statement.type === 'FunctionDeclaration' && statement.id) return [[statement.id.name, statement]];
    if (statement.type !== 'VariableDeclaration') return [];
    return statement.declarations.flatMap((each): [string, Node][] =>
      each.id.type === 'Identifier' && each.init && isFunction(unwrap(each.init))
        ? [[each.id.name, each]]
        : [],
    );
  });
}
