import type { Class, MethodDefinition, Node } from 'oxc-parser';
import { chainOf, eachChild, isDecorated, isErased, isFunction, keyName, unwrap } from './syntax';

const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** The functions that are units of their own, by name. Accessors and static methods may share one. */
export function membersOf(value: Node): Map<string, { member: Node; code: Node }[]> {
  const members = new Map<string, { member: Node; code: Node }[]>();
  const add = (name: string | undefined, member: Node, code: Node): void => {
    if (name !== undefined) members.set(name, [...(members.get(name) ?? []), { member, code }]);
  };
  if (isClass(value)) {
    for (const member of value.body.body) {
      // Nothing can list a private field, so a function in one is reached only by its name, as a method is.
      if (member.type === 'PropertyDefinition' && member.key.type === 'PrivateIdentifier' && member.value) {
        const code = unwrap(member.value);
        if (isFunction(code) && !isDecorated(member)) add(keyName(member.key, false), member, code);
      }
      if (member.type !== 'MethodDefinition' || member.kind === 'constructor') continue;
      // Strings such as 'user:created' and numbers are not recorded as mentions, so these stay with the class.
      if (!IDENTIFIER.test(keyName(member.key, member.computed) ?? '')) continue;
      if (!isErased(member) && !isDecorated(member))
        add(keyName(member.key, member.computed), member, member.value);
    }
  } else if (value.type === 'ObjectExpression' && !usesThis(value)) {
    for (const member of value.properties) {
      if (member.type === 'Property' && member.kind === 'init' && isFunction(unwrap(member.value))) {
        add(keyName(member.key, member.computed), member, unwrap(member.value));
      }
    }
  }
  return members;
}

/** The constructor's statements of the form `this.name = this.name.bind(this)`, each with the name of its method. */
export function selfBindings(value: Node): Map<Node, string> {
  const body = isClass(value) ? value.body.body : [];
  const methods = body.filter((each): each is MethodDefinition => each.type === 'MethodDefinition');
  const isMethod = (name: string): boolean =>
    methods.some(
      (each) => each.kind === 'method' && !each.static && keyName(each.key, each.computed) === name,
    );
  const onThis = (node: Node): string => {
    const { root, path } = chainOf(node);
    return root.type === 'ThisExpression' ? path.join('.') : '?';
  };
  const found = new Map<Node, string>();
  const statements = methods.flatMap(({ kind, value }) => (kind === 'constructor' && value.body?.body) || []);
  for (const statement of statements) {
    const node = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
    if (node?.type !== 'AssignmentExpression' || node.right.type !== 'CallExpression') continue;
    const name = onThis(node.left);
    const binds =
      onThis(node.right.callee) === `${name}.bind` && node.right.arguments.map(onThis).join() === '';
    if (binds && isMethod(name)) found.set(statement, name);
  }
  return found;
}

/** The annotation or the initialiser of each field. */
export function fieldsOf(value: Node): Map<string, Node> {
  const fields = new Map<string, Node>();
  for (const member of isClass(value) ? value.body.body : []) {
    const parameters = member.type === 'MethodDefinition' ? member.value.params : [];
    for (const each of parameters) {
      const field = each.type === 'TSParameterProperty' ? each.parameter : undefined;
      if (field?.type === 'Identifier' && field.typeAnnotation) fields.set(field.name, field.typeAnnotation);
    }
    if (member.type !== 'PropertyDefinition') continue;
    const evidence = member.typeAnnotation ?? member.value;
    if (evidence) fields.set(keyName(member.key, member.computed) ?? '', evidence);
  }
  return fields;
}

export function isClass(node: Node): node is Class {
  return node.type === 'ClassDeclaration' || node.type === 'ClassExpression';
}

function usesThis(node: Node): boolean {
  let found = node.type === 'ThisExpression' || node.type === 'Super';
  eachChild(node, (child) => (found ||= usesThis(child)));
  return found;
}
