import type { Node } from 'oxc-parser';
import type { File } from './file';
import type { ModuleFacts } from './model';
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

/**
 * The module syntax of a file that exports no value. Compilers differ on which of it makes an ES module. Any other file
 * is CommonJS, whose exports are also its default export.
 */
export function bareSyntaxOf(file: File): ModuleFacts['bareSyntax'] {
  const statements = file.source.program.body.filter(({ type }) => /^(Import|Export)/.test(type));
  const kept = statements.filter((node) => !isOfTypes(node));
  if (kept.some(({ type }) => type.startsWith('Export'))) return undefined;
  return kept.length > 0 ? 'imports' : statements.length > 0 ? 'types' : 'none';
}

function isOfTypes(node: Node): boolean {
  return (
    ('importKind' in node && node.importKind === 'type') ||
    ('exportKind' in node && node.exportKind === 'type')
  );
}
