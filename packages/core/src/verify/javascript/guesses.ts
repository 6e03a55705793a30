import type { Node } from 'oxc-parser';
import { chainOf, keyName, type FunctionNode } from '../../languages/javascript/facts/syntax';
import { BOOLEAN, record, union, type Shape } from '../inputs/shape';
import { eachNode } from './references';

const STRING_METHODS =
  /^(trim(Start|End)?|to(Upper|Lower)Case|split|replace(All)?|(starts|ends)With|char(At|CodeAt)|pad(Start|End)|substring|match)$/;
const ITERATING = /^(map|filter|forEach|some|every|find(Last)?(Index)?|flatMap|reduce|sort|toSorted)$/;
const ARRAY_METHODS = /^(push|pop|shift|unshift|join|reverse|splice)$/;
const ARITHMETIC = /^([-*/%<>]|\*\*|[<>]=)$/;
const MAX_DEPTH = 4;
/** For a value that is only compared or handed on. */
const PASSED_ON = union([{ is: 'string' }, { is: 'integer' }]);

/** For each parameter, the shape that its uses in the function suggest. */
export function guessParameters(code: FunctionNode): Shape[] {
  const parents = new Map<Node, Node | undefined>();
  eachNode(code, (node, parent) => parents.set(node, parent));
  const usesOf = (name: string) =>
    [...parents.keys()].filter((node) => node.type === 'Identifier' && node.name === name);

  function ofPattern(pattern: Node | undefined, depth: number): Shape | undefined {
    if (pattern?.type === 'AssignmentPattern') return ofPattern(pattern.left, depth);
    if (pattern?.type === 'Identifier') return ofUses(usesOf(pattern.name), depth + 1);
    if (pattern?.type !== 'ObjectPattern') return undefined;
    const fields = pattern.properties.flatMap((each) => {
      const name = each.type === 'Property' ? keyName(each.key, each.computed) : undefined;
      return name && each.type === 'Property' ? [[name, ofPattern(each.value, depth) ?? PASSED_ON]] : [];
    });
    return record(Object.fromEntries(fields));
  }

  function ofUses(uses: readonly Node[], depth: number): Shape | undefined {
    if (depth > MAX_DEPTH) return undefined;
    const members = new Map<string, Node[]>();
    const hints: Shape[] = [];
    for (const use of uses) {
      const parent = parents.get(use);
      const name =
        parent?.type === 'MemberExpression' &&
        parent.object === use &&
        keyName(parent.property, parent.computed);
      const hint = parent && (name ? ofMember(name, parent, depth) : ofContext(use, parent, depth));
      if (hint) hints.push(hint);
      else if (name && parent) members.set(name, [...(members.get(name) ?? []), parent]);
    }
    const firm = hints.find((hint) => hint !== BOOLEAN);
    if (firm) return firm;
    if (members.has('length')) return { is: 'list', kind: 'array', item: { is: 'integer' } };
    const fields = Array.from(members, ([name, reads]) => [name, ofUses(reads, depth + 1) ?? PASSED_ON]);
    return fields.length > 0 ? record(Object.fromEntries(fields)) : hints[0];
  }

  function ofMember(name: string, member: Node, depth: number): Shape | undefined {
    const call = parents.get(member);
    if (call?.type !== 'CallExpression' || call.callee !== member) return undefined;
    if (STRING_METHODS.test(name)) return { is: 'string' };
    if (name === 'toFixed') return { is: 'number' };
    const [callback] = call.arguments;
    const item = callback && 'params' in callback ? callback.params[name === 'reduce' ? 1 : 0] : undefined;
    return ITERATING.test(name) || ARRAY_METHODS.test(name) ? listOf(item, depth) : undefined;
  }

  function ofContext(use: Node, parent: Node, depth: number): Shape | undefined {
    if (parent.type === 'ForOfStatement' && parent.right === use)
      return listOf(
        parent.left.type === 'VariableDeclaration' ? parent.left.declarations[0]?.id : undefined,
        depth,
      );
    if (parent.type === 'TemplateLiteral') return { is: 'string' };
    if (parent.type === 'CallExpression' && Reflect.get(chainOf(parent.callee).root, 'name') === 'Math')
      return { is: 'integer' };
    if (parent.type === 'BinaryExpression' || parent.type === 'AssignmentExpression') {
      const other = parent.left === use ? parent.right : parent.left;
      const value = other.type === 'Literal' ? other.value : undefined;
      if (typeof value === 'string') return { is: 'string' };
      return typeof value === 'number' ||
        ARITHMETIC.test(parent.operator) ||
        /^[-+*]=?$/.test(parent.operator)
        ? { is: 'integer' }
        : undefined;
    }
    const isTested =
      ('test' in parent && parent.test === use) ||
      (parent.type === 'UnaryExpression' && parent.operator === '!');
    return isTested ? BOOLEAN : undefined;
  }

  function listOf(item: Node | undefined, depth: number): Shape {
    return { is: 'list', kind: 'array', item: ofPattern(item, depth) ?? { is: 'integer' } };
  }

  return code.params.map((parameter) => ofPattern(parameter, 0) ?? PASSED_ON);
}
