import type { Node } from 'oxc-parser';
import { fingerprint } from '../../languages/javascript/facts/fingerprint';
import type { FunctionNode } from '../../languages/javascript/facts/syntax';
import { eachCodeChild } from './references';

/** A place where a function can report that it got there. */
export interface Place {
  readonly node: Node;
  /** A `body` is a statement that stands alone after `if` or a loop's head, and so needs braces for a second. */
  readonly form: 'statement' | 'body' | 'expression';
  readonly print: string;
  /** The places within it. */
  readonly inner: readonly Node[];
}

const LISTS = /^(BlockStatement|SwitchCase|StaticBlock)$/;
const UNPROBED = /^(BlockStatement|FunctionDeclaration)$/;

/** Every statement of a function and every branch of its expressions, in the order of the source. */
export function placesIn(code: FunctionNode): Place[] {
  interface Draft {
    readonly node: Node;
    readonly form: Place['form'];
    readonly outer: Draft | undefined;
    readonly way: string;
    readonly inner: Node[];
  }
  const drafts: Draft[] = [];
  const visit = (parent: Node, outer: Draft | undefined, way: string): void =>
    eachCodeChild(parent, (node, key) => {
      const form = formOf(node, key, parent);
      const branch = /^(consequent|alternate|handler|finalizer)$/.test(key) ? key : '';
      const label = parent.type === 'SwitchCase' && parent.test ? fingerprint([parent.test], 'runtime') : '';
      if (!form) return visit(node, outer, way + branch);
      const draft: Draft = { node, form, outer, way: way + branch + label, inner: [] };
      drafts.push(draft);
      outer?.inner.push(node);
      visit(node, draft, '');
    });
  visit(code, undefined, '');

  const ownPrint = ({ node, inner }: Draft) => fingerprint([node], 'runtime', { omit: new Set(inner) });
  const condition = ({ node, inner }: Draft) => {
    const head = 'test' in node ? node.test : 'discriminant' in node ? node.discriminant : undefined;
    // A statement that is added to one branch does not change the statements beside it.
    return head
      ? fingerprint([head], 'runtime')
      : 'body' in node || 'block' in node
        ? node.type
        : ownPrint({ node, inner } as Draft);
  };
  return drafts.map((draft) => ({
    node: draft.node,
    form: draft.form,
    inner: draft.inner,
    print: [draft.outer ? condition(draft.outer) : '', draft.way, ownPrint(draft)].join(' '),
  }));
}

function formOf(node: Node, key: string, parent: Node): Place['form'] | undefined {
  if (UNPROBED.test(node.type) || ('directive' in node && node.directive)) return undefined;
  if (LISTS.test(parent.type)) return key === 'test' ? undefined : 'statement';
  switch (parent.type) {
    case 'IfStatement':
      return key === 'test' ? undefined : 'body';
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return key === 'body' ? 'body' : undefined;
    case 'ConditionalExpression':
      return key === 'test' ? undefined : 'expression';
    case 'LogicalExpression':
    case 'AssignmentPattern':
      return key === 'right' ? 'expression' : undefined;
    case 'ArrowFunctionExpression':
      return key === 'body' ? 'expression' : undefined;
    default:
      return undefined;
  }
}
