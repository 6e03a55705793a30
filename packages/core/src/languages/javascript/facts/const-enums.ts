import type { Node } from 'oxc-parser';
import { fingerprint } from './fingerprint';
import type { ConstEnums } from './model';
import { eachChild, keyName } from './syntax';

const CONTAINER = /^(Program|ExportNamedDeclaration|TSModuleDeclaration|TSModuleBlock)$/;

/** The `const enum`s of a file. TypeScript writes their values into the code that names them, with or without an import. */
export function constEnumsOf(program: Node, isModule: boolean): ConstEnums | undefined {
  const parts: (Node | string)[] = [];
  const names: string[] = [];
  const members = new Set<string>();
  const named = new Set<string>();
  const constants: Node[] = [];
  let ambient = !isModule;
  const noteNames = (node: Node): void => {
    const name = node.type === 'MemberExpression' ? keyName(node.property, node.computed) : undefined;
    if (name !== undefined) named.add(name);
    else if (node.type === 'Identifier') named.add(node.name);
    else eachChild(node, noteNames);
  };
  const search = (node: Node, isDeclared: boolean, namespace: string): void => {
    if (node.type === 'TSEnumDeclaration' && node.const) {
      ambient ||= isDeclared || node.declare;
      parts.push(namespace, node);
      names.push(node.id.name);
      for (const { id, computed, initializer } of node.body.members) {
        members.add(keyName(id, computed) ?? '');
        if (initializer) noteNames(initializer);
      }
    } else if (node.type === 'VariableDeclaration' || (node.type === 'TSEnumDeclaration' && !node.const)) {
      constants.push(node);
    } else if (CONTAINER.test(node.type)) {
      const isNamespace = node.type === 'TSModuleDeclaration';
      const inner = isNamespace ? namespace + fingerprint([node.id], 'typed') : namespace;
      eachChild(node, (child) => search(child, isDeclared || (isNamespace && node.declare), inner));
    }
  };
  search(program, false, '');
  if (parts.length === 0) return undefined;
  // A value may be computed from the file's constants and plain enums, too.
  if ([...named].some((name) => !members.has(name))) parts.push(...constants);
  return {
    names,
    print: fingerprint(parts, 'typed'),
    members: [...members],
    ...(named.size > 0 && { uses: [...named] }),
    ...(ambient && { ambient }),
  };
}
