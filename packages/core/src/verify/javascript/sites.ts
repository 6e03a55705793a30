import type { Class, Node, ObjectExpression, Program } from 'oxc-parser';
import {
  boundNames,
  dottedName,
  isErased,
  isFunction,
  keyName,
  unwrap,
  type FunctionNode,
} from '../../languages/javascript/facts/syntax';
import { EXPORTS } from '../harness';
import type { Role } from '../model';

/** Where a module defines something. */
export interface Site {
  readonly name: string;
  readonly path: readonly string[];
  readonly role: Role;
  readonly node: Node;
  readonly isStatic?: boolean;
  /** The function, for a role that has one. */
  readonly code?: FunctionNode;
  /** What `this` stands for in its code. */
  readonly owner?: string;
  /** The parts of `node` that have sites of their own. */
  readonly omit?: ReadonlySet<Node>;
  readonly isVariable?: boolean;
  /** It is a property or a method, and no variable. */
  readonly member?: Node;
}

/** `start` takes the place of so many names at the start of the path, once the site has been named. */
type Found = Omit<Site, 'name'> & { readonly start?: { readonly name: string; readonly replaces: number } };
type Path = readonly string[];

export function sitesIn({ body }: Program): Site[] {
  const taken = new Set<string>();
  return body
    .flatMap((statement) => inStatement(statement, []))
    .map(({ start, ...site }) => {
      // A getter and a setter, or a static and an instance member, may share a name.
      const plain = site.path.join('.');
      const name = taken.has(plain) ? `${plain} (${site.isStatic ? 'static ' : ''}${site.role})` : plain;
      taken.add(name);
      return { ...site, name, path: start ? [start.name, ...site.path.slice(start.replaces)] : site.path };
    });
}

function inStatement(node: Node, outer: Path): Found[] {
  if (isErased(node)) return [];
  switch (node.type) {
    case 'ExportNamedDeclaration':
      return node.declaration ? inStatement(node.declaration, outer) : [];
    case 'ExportDefaultDeclaration': {
      const isNamed =
        /Declaration$|^TSDeclare/.test(node.declaration.type) && Reflect.get(node.declaration, 'id');
      return isNamed ? inStatement(node.declaration, outer) : bound(['default'], node.declaration);
    }
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'TSEnumDeclaration':
      return node.id ? bound([...outer, node.id.name], node) : [];
    case 'TSModuleDeclaration':
      return node.body?.body.flatMap((inner) => inStatement(inner, [...outer, dottedName(node.id)])) ?? [];
    case 'VariableDeclaration':
      return node.declarations.flatMap((declarator) => {
        const { id, init } = declarator;
        const sites: Found[] =
          id.type === 'Identifier' && init
            ? bound([...outer, id.name], init)
            : boundNames(id).map((name) => ({ path: [...outer, name], role: 'value', node: declarator }));
        return sites.map((site) => ({ ...site, isVariable: node.kind !== 'const' }));
      });
    case 'ExpressionStatement':
      return node.expression.type === 'AssignmentExpression'
        ? assigned(node.expression.left, node.expression.right)
        : [];
    default:
      return [];
  }
}

/** The exports of a CommonJS module, and the methods that are put on a prototype. */
function assigned(target: Node, value: Node): Found[] {
  const name = dottedName(target);
  const code = unwrap(value);
  const onExports = (sites: Found[], replaces: number) =>
    sites.map((site) => ({ ...site, start: { name: EXPORTS, replaces } }));
  if (name === EXPORTS)
    return code.type === 'ObjectExpression'
      ? onExports(inObject(code, []), 0)
      : onExports(bound(['default'], value), 1);
  const [, exported] = /^(?:module\.)?exports\.([^.]+)$/.exec(name) ?? [];
  if (exported) return code.type === 'Identifier' ? [] : onExports(bound([exported], value), 0);
  const [, owner, method] = /^([^.]+)\.prototype\.([^.]+)$/.exec(name) ?? [];
  return owner && method && isFunction(code)
    ? [{ path: [owner, method], role: 'method', node: code, code, owner }]
    : [];
}

function bound(path: Path, value: Node): Found[] {
  const node = unwrap(value);
  if (isFunction(node)) return [{ path, role: 'function', node, code: node }];
  if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') return inClass(node, path);
  const members = node.type === 'ObjectExpression' ? inObject(node, path) : [];
  return [
    { path, role: 'value', node, omit: new Set(members.map((member) => member.member ?? member.node)) },
    ...members,
  ];
}

function inObject({ properties }: ObjectExpression, outer: Path): Found[] {
  return properties.flatMap((member): Found[] => {
    const key =
      member.type === 'Property' && member.kind === 'init' ? keyName(member.key, member.computed) : undefined;
    if (key === undefined || member.type !== 'Property') return [];
    const value = unwrap(member.value);
    const path = [...outer, key];
    if (value.type === 'ObjectExpression') return inObject(value, path);
    return isFunction(value)
      ? [{ path, role: 'member', node: value, code: value, owner: outer.join('.'), member }]
      : [];
  });
}

const ROLES = { constructor: 'constructor', method: 'method', get: 'getter', set: 'setter' } as const;

function inClass(node: Class, path: Path): Found[] {
  const owner = path.join('.');
  const members = node.body.body.flatMap((member): Found[] => {
    if (isErased(member) || !('key' in member)) return [];
    const key = keyName(member.key, member.computed);
    const value = member.value ? unwrap(member.value) : undefined;
    const shared = {
      path: [...path, key ?? `[${dottedName(member.key)}]`],
      node: member,
      member,
      owner,
      isStatic: member.static,
    };
    if (!value || !isFunction(value)) return [{ ...shared, role: 'value' }];
    const role = member.type === 'MethodDefinition' ? ROLES[member.kind as keyof typeof ROLES] : 'method';
    return [{ ...shared, role: key === undefined ? 'enclosed' : role, code: value }];
  });
  // The class stands for the layout of its instances, and for what it takes to make one.
  const methods = members.filter(({ code, role }) => code && role !== 'constructor');
  return [
    { path, role: 'class', node, owner, omit: new Set(methods.map((method) => method.node)) },
    ...members,
  ];
}
