import type { Node } from 'oxc-parser';
import { fingerprint } from './fingerprint';
import type { ConstEnums } from './model';
import { eachChild, keyName } from './syntax';

const CONTAINER = /^(Program|ExportNamedDeclaration|TSModuleDeclaration|TSModuleBlock)$/;

/** The `const enum`s of a file. TypeScript writes their values into the code that names them, with or without an import. */
export function constEnumsOf(program: Node, isModule: boolean): ConstEnums | undefined {
  const parts: (Node | string)[] = [];
  const members = new Set<string>();
  let ambient = !isModule;
  const search = (node: Node, isDeclared: boolean, namespace: string): void => {
    if (node.type === 'TSEnumDeclaration' && node.const) {
      ambient ||= isDeclared || node.declare;
      parts.push(namespace, node);
      for (const { id, computed } of node.body.members) members.add(keyName(id, computed) ?? '');
    } else if (CONTAINER.test(node.type)) {
      const isNamespace = node.type === 'TSModuleDeclaration';
      const inner = isNamespace ? namespace + fingerprint([node.id], 'typed') : namespace;
      eachChild(node, (child) => search(child, isDeclared || (isNamespace && node.declare), inner));
    }
  };
  search(program, false, '');
  if (parts.length === 0) return undefined;
  return { print: fingerprint(parts, 'typed'), members: [...members], ...(ambient && { ambient }) };
}
