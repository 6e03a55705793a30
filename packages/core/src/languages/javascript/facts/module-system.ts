import type { Node } from 'oxc-parser';
import type { File } from './file';
import { isErased } from './syntax';

/**
 * What the syntax of a file says about how it is run, where its exports do not. The first `import` in a script makes
 * it strict, and some compilers take `module` away from it.
 */
export function moduleSystemOf(file: File): string[] {
  const { body } = file.source.program;
  const hasExports = body.some((node) => node.type.startsWith('Export') && !isOfTypes(node));
  const hasImports = body.some((node) => node.type === 'ImportDeclaration' && !isOfTypes(node));
  if (hasExports) return file.commonJs ? ['exports in both systems'] : [];
  if (file.commonJs) return hasImports ? ['imports in CommonJS'] : [];
  const hasCode = body.some((node) => !isErased(node) && !isOfTypes(node));
  return hasCode && !hasImports ? ['script'] : [];
}

function isOfTypes(node: Node): boolean {
  return (
    ('importKind' in node && node.importKind === 'type') ||
    ('exportKind' in node && node.exportKind === 'type')
  );
}
