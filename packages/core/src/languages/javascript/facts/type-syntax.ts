// Erased syntax leaves nothing to run, but a compiler still has to accept it. Some of it is newer than the compilers in
// use, needs a setting in Babel, or is taken for JSX.
import type { Node } from 'oxc-parser';

/** The name of what a node has of such syntax, if any. */
export function doubtfulTypeSyntaxOf(node: Node): string | undefined {
  switch (node.type) {
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'TSAbstractAccessorProperty':
    case 'TSNamespaceExportDeclaration':
    case 'TSImportEqualsDeclaration':
    case 'ImportAttribute':
      return node.type;
    case 'TSModuleDeclaration':
      return node.declare ? undefined : 'namespace';
    case 'ArrowFunctionExpression':
      return node.typeParameters ? 'generic arrow' : undefined;
    case 'TSTypeParameter':
      return node.const ? 'const parameter' : node.in || node.out ? 'variance' : undefined;
    case 'TSInferType':
      return node.typeParameter.constraint ? 'infer extends' : undefined;
    case 'TSImportType':
      return node.options ? 'import type with attributes' : undefined;
    case 'ExportAllDeclaration':
      return node.exportKind === 'type' ? 'export type *' : undefined;
    case 'PropertyDefinition':
      return node.declare ? 'declared field' : node.definite ? 'definite field' : undefined;
    default:
      return undefined;
  }
}
