import type { Node } from 'oxc-parser';
import { printCode } from './bodies';
import type { Declaration, File } from './file';
import { fingerprint } from './fingerprint';
import { graphDetails } from './graph-details';
import { keptArguments } from './keeps';
import { describeLoading } from './loading';
import { loadingNames } from './loading-names';
import { fieldsOf, isClass, membersOf, selfBindings } from './members';
import type { Loading, Unit } from './model';
import { describeResult } from './result';
import { isErased, isFunction, unwrap } from './syntax';
import { Walker } from './walker';

/** `positionOf` says when a declaration becomes usable: moving a constant past an effect can make that throw. */
export function describeUnit(
  file: File,
  declaration: Declaration,
  exported: boolean,
  positionOf: (node: Node) => string,
): Unit {
  const { name, nodes, form, partOf } = declaration;
  const code = nodes.filter((node) => !isErased(node));
  const span = (all: readonly Node[]): Pick<Unit, 'line' | 'endLine'> => {
    const [opening = nodes[0]] = all;
    const closing = all.at(-1) ?? opening;
    return { line: file.source.locate(opening.start)[0], endLine: file.source.locate(closing.end)[0] };
  };
  if (partOf !== undefined && nodes.length === 1) {
    const references = [{ to: partOf, use: 'value', at: file.source.locate(nodes[0].start) } as const];
    const loading = { print: '', reads: [{ to: partOf }] };
    return { name, kind: 'variable', ...span(nodes), print: '', signature: '', references, loading };
  }

  const [first] = code;
  const value = first && form !== 'statement' ? initialiserOf(first) : undefined;
  const constant = form !== 'variable' && code.length === 1 ? value : undefined;
  const members = constant ? membersOf(constant) : new Map<string, never[]>();
  const omit = new Set([...members.values()].flatMap((parts) => parts.map((part) => part.code)));
  const fields = constant ? fieldsOf(constant) : new Map<string, Node>();
  const bound = constant ? selfBindings(constant) : new Map<Node, string>();
  const unwalked = new Set([...omit, ...bound.keys()]);
  const found = new Walker(file, name, { omit: unwalked, fields, exported }).walk(nodes);
  if (partOf !== undefined) found.refer(partOf, [], 'value', nodes[0]);
  const gathered = found.gathered();
  const loading = describeLoading(file, declaration);
  const isCall = constant?.type === 'CallExpression' && loading?.runs === 'effect';
  const positions = code.map((node) => (node.type === 'FunctionDeclaration' ? '' : positionOf(node)));
  const position = form === 'statement' ? '' : `${form}${positions}`;

  return {
    name,
    kind: form === 'statement' ? 'statement' : kindOf(value),
    ...span(form === 'statement' || code.length === 0 ? nodes : code.slice(0, 1)),
    ...printCode(file, [position, ...code], omit),
    signature: fingerprint(nodes, 'signature'),
    ...gathered,
    ...(nodes.some(forwardsType) && { forwardsType: true }),
    ...(bound.size > 0 && { bound: [...bound.values()] }),
    ...([...nodes, ...(value ? [value] : [])].flatMap(parentsOf).some((parent) => !file.targetOf(parent)) && {
      foreignHeritage: true,
    }),
    ...(loading && {
      loading: {
        ...loading,
        print: `${loading.print}${position}`,
        ...(isCall && { isCall, names: loadingNames(file, name, constant) }),
      },
    }),
    value: constant && valueOf(constant, loading),
    ...(constant &&
      isFunction(constant) && {
        ...keptArguments(constant),
        result: describeResult(file, constant, gathered.references),
      }),
    ...(constant && graphDetails(file, declaration, constant, members)),
    ...(members.size > 0 && {
      members: [...members].map(([key, parts]): Unit => {
        const functions = parts.map((part) => part.code);
        return {
          name: key,
          kind: 'method',
          ...span(parts.map((part) => part.member)),
          ...printCode(file, functions),
          signature: '',
          ...(parts.some(({ member }) => 'kind' in member && member.kind === 'set') && { sets: true }),
          ...new Walker(file, name, { omit: new Set(), fields, exported }).walk(functions).gathered(),
        };
      }),
    }),
  };
}

function forwardsType(node: Node): boolean {
  return (
    node.type === 'TSTypeAliasDeclaration' &&
    !/^TS(TypeLiteral|\w*(Function|Mapped|Array|Tuple)Type)$/.test(node.typeAnnotation.type)
  );
}

function initialiserOf(node: Node): Node {
  return node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.init
    ? unwrap(node.init)
    : unwrap(node);
}

function parentsOf(node: Node): Node[] {
  if (node.type === 'TSInterfaceDeclaration') return node.extends.map(({ expression }) => expression);
  if (!isClass(node)) return [];
  return [
    ...(node.superClass ? [node.superClass] : []),
    ...(node.implements ?? []).map(({ expression }) => expression),
  ];
}

function kindOf(value: Node | undefined): Unit['kind'] {
  if (!value) return 'type';
  if (isFunction(value)) return 'function';
  return isClass(value) ? 'class' : value.type === 'TSEnumDeclaration' ? 'enum' : 'variable';
}

function valueOf(node: Node, loading: Loading | undefined): Unit['value'] {
  if (loading?.accessors || loading?.runs === 'whole') return undefined;
  switch (node.type) {
    case 'Literal':
      return node.value === null || 'bigint' in node ? undefined : 'primitive';
    case 'TemplateLiteral':
    case 'BinaryExpression':
      return 'primitive';
    case 'ObjectExpression':
      return 'object';
    case 'ArrayExpression':
      return 'array';
    case 'TSEnumDeclaration':
      // A compiler that sees one file at a time leaves nothing of `declare const enum`.
      return node.declare ? undefined : 'enum';
    default:
      return isClass(node) ? 'class' : undefined;
  }
}
