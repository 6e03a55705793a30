// The small edits that `verify.ts` makes to a function: some that change its behaviour, and some that keep it.
import type { Node } from 'oxc-parser';
import type { FunctionNode } from '@nx-impact/core/languages/javascript/facts/syntax';
import { eachNode, freeReferences } from '@nx-impact/core/verify/javascript/references';

export interface Edit {
  readonly kind: string;
  readonly replacements: readonly { readonly start: number; readonly end: number; readonly text: string }[];
}

export type Editor = (code: FunctionNode, source: string) => Edit[];

const FLIPPED: Record<string, string> = {
  '<': '<=',
  '<=': '<',
  '>': '>=',
  '>=': '>',
  '===': '!==',
  '!==': '===',
  '==': '!=',
  '!=': '==',
};

function editor(
  editsOf: (
    node: Node,
    parent: Node | undefined,
    textOf: (node: Node) => string,
  ) => [kind: string, node: Node, text: string][],
): Editor {
  return (code, source) => {
    const edits: Edit[] = [];
    const textOf = ({ start, end }: Node) => source.slice(start, end);
    eachNode(code, (node, parent) => {
      for (const [kind, { start, end }, text] of editsOf(node, parent, textOf))
        edits.push({ kind, replacements: [{ start, end, text }] });
    });
    return edits;
  };
}

export const mutations = editor((node, parent, textOf) => {
  if (node.type === 'BinaryExpression' && node.operator in FLIPPED)
    return [['comparison', node, `(${textOf(node.left)}) ${FLIPPED[node.operator]} (${textOf(node.right)})`]];
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression')
    return [['dropped branch', node.test, 'false']];
  if (node.type !== 'Literal' || parent?.type === 'ImportExpression') return [];
  const { value } = node;
  if (typeof value === 'number') return [['constant', node, String(value + 1)]];
  if (typeof value === 'boolean') return [['constant', node, String(!value)]];
  return typeof value === 'string' ? [['constant', node, JSON.stringify(`${value}x`)]] : [];
});

const restructurings = editor((node, _parent, textOf) => {
  if (node.type === 'ConditionalExpression')
    return [
      [
        'swapped arms',
        node,
        `!(${textOf(node.test)}) ? (${textOf(node.alternate)}) : (${textOf(node.consequent)})`,
      ],
    ];
  if (node.type === 'IfStatement') {
    const [yes, no] = [textOf(node.consequent), node.alternate ? textOf(node.alternate) : ''];
    return [['swapped branches', node, `if (!(${textOf(node.test)})) { ${no} } else { ${yes} }`]];
  }
  if (node.type === 'BinaryExpression' && /^[!=]==?$/.test(node.operator))
    return [
      [
        'negated comparison',
        node,
        `!((${textOf(node.left)}) ${FLIPPED[node.operator]} (${textOf(node.right)}))`,
      ],
    ];
  if (node.type === 'ReturnStatement' && node.argument)
    return [
      ['named result', node, `{ const namedResult = (${textOf(node.argument)}); return namedResult; }`],
    ];
  if (node.type === 'ForOfStatement' && !node.await)
    return [['copied list', node.right, `[...(${textOf(node.right)})]`]];
  return [];
});

const renamings: Editor = (code) => {
  const shorthands = new Set<number>();
  eachNode(code, (node) => node.type === 'Property' && node.shorthand && shorthands.add(node.start));
  return code.params.flatMap((parameter) => {
    if (parameter.type !== 'Identifier' || parameter.name === 'this' || !code.body) return [];
    const { name } = parameter;
    const uses = freeReferences([...code.params, code.body]).filter((each) => each.name === name);
    const replacements = uses.map(({ start }) => ({
      start,
      end: start + name.length,
      text: `${shorthands.has(start) ? `${name}: ` : ''}${name}Renamed`,
    }));
    return { kind: 'renamed parameter', replacements };
  });
};

export const rewrites: Editor = (code, source) => {
  // A use within a cast starts at its bracket, and cannot be renamed by its position.
  const isAtName = ({ start, end, text }: Edit['replacements'][number]) =>
    text.startsWith(source.slice(start, end));
  return [
    ...restructurings(code, source),
    ...renamings(code, source).filter(({ replacements }) => replacements.every(isAtName)),
  ];
};
