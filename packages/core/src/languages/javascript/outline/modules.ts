import type { Node } from 'oxc-parser';
import { keyName, pathOf, stringOf, targetsOf } from './names';
import type { Found, Recogniser } from './places';

/** Imports and exports, of ES modules and CommonJS. */
export const modules: Recogniser = ({ node, inFunction }, text) => {
  const written = ({ start, end }: Node) => text.slice(start, end).replace(/;$/, '');
  const imported = (source: Node): Found => ({
    kind: 'import',
    name: stringOf(source)!,
    signature: written(node),
  });
  const exported = (name: string): Found => ({ kind: 'export', name });
  const nameOf = (name: Node) => stringOf(name) ?? pathOf(name)!;
  switch (node.type) {
    case 'ImportDeclaration':
      return [imported(node.source)];
    case 'TSExternalModuleReference':
      return [imported(node.expression)];
    case 'ExportAllDeclaration':
      return [imported(node.source), exported(node.exported ? nameOf(node.exported) : '*')];
    case 'ExportNamedDeclaration': {
      const { source, declaration, specifiers } = node;
      const declared = targetsOf(declaration && 'id' in declaration ? declaration.id : declaration);
      const names = [...declared, ...specifiers.map((specifier) => nameOf(specifier.exported))];
      return [...(source ? [imported(source)] : []), ...names.map(exported)];
    }
    case 'ExportDefaultDeclaration':
    case 'TSExportAssignment':
      return [exported('default')];
    case 'AssignmentExpression':
      return commonJsExports(pathOf(node.left) ?? '', node.right).map(exported);
    case 'ImportExpression':
      return [{ kind: 'dynamic-import', name: stringOf(node.source) ?? written(node.source) }];
    case 'CallExpression': {
      const [argument] = node.arguments;
      if (node.callee.type !== 'Identifier' || node.callee.name !== 'require' || !argument) return [];
      if (stringOf(argument) !== undefined && !inFunction) return [imported(argument)];
      return [{ kind: 'dynamic-import', name: stringOf(argument) ?? written(argument) }];
    }
    case 'IfStatement':
      return /^(require\.main ===? module|import\.meta\.main)$/.test(written(node.test))
        ? [{ kind: 'main-guard', name: written(node.test) }]
        : [];
    default:
      return [];
  }
};

function commonJsExports(target: string, value: Node): string[] {
  if (target !== 'module.exports') return /^(?:module\.)?exports\.([^.]+)$/.exec(target)?.slice(1) ?? [];
  if (value.type !== 'ObjectExpression') return ['default'];
  return value.properties.map((member) => ('key' in member ? keyName(member) : '*'));
}
