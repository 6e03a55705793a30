import type { Syntax } from '../../tree-sitter/syntax';
import { plainString } from '../imports';
import { builtinNames } from '../standard-library';
import { dottedName } from './dotted-name';

const atoms = /^(integer|float|true|false|none|ellipsis)$/;

/**
 * Whether evaluating an expression can neither fail nor run other code, given that its names exist.
 * `allows` says which names it may hold.
 */
function isPlain(node: Syntax, allows: (name: string) => boolean): boolean {
  const name = dottedName(node);
  if (name) return allows(name);
  const all = (nodes: readonly Syntax[]) => nodes.every((child) => isPlain(child, allows));
  const isKey = (key: Syntax) => !/^(list|set|dictionary|tuple|parenthesized_expression)$/.test(key.type);
  switch (node.type) {
    case 'string':
      return plainString(node) !== undefined;
    case 'unary_operator':
      return node.children[0]!.text === '-' && /^(integer|float)$/.test(node.named[0]!.type);
    case 'lambda':
      return (node.get('parameters')?.named ?? []).every(({ type }) => type !== 'default_parameter');
    case 'set':
      return node.named.every(isKey) && all(node.named);
    case 'pair':
      return isKey(node.named[0]!) && all(node.named);
    case 'concatenated_string':
    case 'dictionary':
    case 'expression_list':
    case 'list':
    case 'parenthesized_expression':
    case 'tuple':
    case 'type':
      return all(node.named);
    default:
      return atoms.test(node.type);
  }
}

export const isLiteral = (node: Syntax): boolean => isPlain(node, (name) => builtinNames.has(name));
export const onlyHoldsNames = (node: Syntax): boolean => isPlain(node, () => true);

/** The line of a statement that Python would refuse for its indentation, which the grammar lets through. */
export function misindentedLine(root: Syntax): number | undefined {
  let line: number | undefined;
  root.walk((node) => {
    if (node.type !== 'block' && node.type !== 'module') return;
    const starts = node.named.filter(({ margin }) => margin.trim() === '');
    const indentation = node.type === 'module' ? '' : starts[0]?.margin;
    line ??= starts.find(({ margin }) => margin.replaceAll('\f', '') !== indentation)?.line;
    if (node.type === 'block' && node.named.length === 0) line ??= node.line;
  });
  return line;
}
