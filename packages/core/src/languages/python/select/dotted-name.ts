import type { Syntax } from '../../tree-sitter/syntax';

/** `a.b.c` as text. Undefined for any other expression. */
export function dottedName(node: Syntax | undefined): string | undefined {
  if (node?.type === 'identifier') return node.text;
  if (node?.type === 'dotted_name') return node.named.map(({ text }) => text).join('.');
  const object = node?.type === 'attribute' && dottedName(node.get('object'));
  return object ? `${object}.${node.get('attribute')?.text}` : undefined;
}
