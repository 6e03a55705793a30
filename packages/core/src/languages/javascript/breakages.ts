import {
  type ArrowFunctionExpression,
  type Function as FunctionNode,
  type Node,
  parseSync,
  visitorKeys,
} from 'oxc-parser';
import { type Breakage, BREAKAGE_MESSAGE } from '../../model/breakage';

// The compiler cannot see that this always throws, so it finds no unreachable code and infers the same types.
const statement = ` if ([0].length > 0) throw new Error('${BREAKAGE_MESSAGE}');`;

/** One for each function that is in no other and has a name, be it that of its variable, property or class member. */
export function breakages(path: string, text: string): Breakage[] {
  const { program } = parseSync(path, text, /\.[cm]?js$/.test(path) ? { lang: 'jsx' } : {});
  const found: Breakage[] = [];

  const visit = (node: Node, outer: readonly string[]) => {
    const own = nameOf(node);
    const isFunction = /^(?:Arrow)?Function(?:Declaration|Expression)$/.test(node.type);
    const names = own === undefined || (isFunction && outer.length > 0) ? outer : [...outer, own];
    if (isFunction) {
      const insertions = names.length > 0 ? insertionsFor(node as FunctionNode) : [];
      const line = text.slice(0, node.start).split('\n').length;
      if (insertions.length > 0) found.push({ name: names.join('.'), line, insertions });
      return;
    }
    for (const key of visitorKeys[node.type] ?? []) {
      for (const child of [node[key as keyof Node] as unknown as Node | Node[] | null].flat()) {
        if (child) visit(child, names);
      }
    }
  };
  visit(program, []);
  return found;
}

function nameOf(node: Node): string | undefined {
  if (node.type === 'ExportDefaultDeclaration') return nameOf(node.declaration) ? undefined : 'default';
  if (node.type === 'AssignmentExpression') {
    return node.left.type === 'MemberExpression' ? identifier(node.left.property) : identifier(node.left);
  }
  return identifier('key' in node ? node.key : 'id' in node ? node.id : null);
}

function identifier(node: Node | null): string | undefined {
  if (node?.type === 'PrivateIdentifier') return `#${node.name}`;
  return node?.type === 'Identifier' ? node.name : undefined;
}

function insertionsFor({ body }: FunctionNode | ArrowFunctionExpression): Breakage['insertions'] {
  if (!body) return [];
  if (body.type !== 'BlockStatement') {
    return [
      { offset: body.start, text: `{${statement} return ` },
      { offset: body.end, text: '; }' },
    ];
  }
  const directive = body.body.findLast((inner) => 'directive' in inner && inner.directive);
  return [
    directive
      ? { offset: directive.end, text: `;${statement}` }
      : { offset: body.start + 1, text: statement },
  ];
}
