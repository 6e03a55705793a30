import { digest, fingerprintOf, type Syntax } from '../../tree-sitter/syntax';

/** A module, taken apart into the bodies of its functions and methods, and all the rest. */
export interface Bodies {
  readonly shape: string;
  /** A function that is written in another counts as part of it. `line` is that of its first decorator. */
  readonly functions: readonly (readonly [name: string, line: number, endLine: number, print: string])[];
}

/** These translate a function's code, and run it without the interpreter. */
const COMPILES = /jit|vectorize|stencil|cfunc|script|kernel|compile|cython/i;

export function bodiesOf(root: Syntax, encoding: string | undefined): Bodies {
  const functions: [string, number, number, string][] = [];
  const blocks = new Set<Syntax>();
  const seenFromOutside: unknown[] = [encoding];
  root.walk((node) => {
    const block = node.type === 'function_definition' ? node.get('body') : undefined;
    if (!block) return true;
    const statement = node.parent?.type === 'decorated_definition' ? node.parent : node;
    if (statement.named.some(({ type, text }) => type === 'decorator' && COMPILES.test(text))) return false;
    const owner = node.closest(({ type }) => type === 'class_definition')?.get('name')?.text;
    const name = [owner, node.get('name')?.text].filter(Boolean).join('.');
    functions.push([name, statement.line, node.endLine, fingerprintOf([block])]);
    blocks.add(block);
    seenFromOutside.push(docstringOf(block), isGenerator(block));
    return false;
  });
  return {
    shape: digest([fingerprintOf([root], (node) => blocks.has(node)), ...seenFromOutside]),
    functions,
  };
}

function docstringOf({ named: [first] }: Syntax): string | undefined {
  return first?.type === 'expression_statement' && first.named[0]?.type.includes('string')
    ? first.text
    : undefined;
}

/** Calling a generator runs none of its code. */
function isGenerator(block: Syntax): boolean {
  let yields = false;
  block.walk((node) => {
    yields ||= node.type === 'yield';
    return node.type !== 'function_definition';
  });
  return yields;
}
