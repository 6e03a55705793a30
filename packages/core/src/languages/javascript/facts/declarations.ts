import type {
  ExportDefaultDeclaration,
  ImportDeclaration,
  ModuleExportName,
  Node,
  VariableDeclaration,
} from 'oxc-parser';
import { declareCommonJsExport, declareRequired } from './common-js';
import { type File, target, withForm } from './file';
import { fingerprint } from './fingerprint';
import { type Request, WHOLE_EXPORT } from './model';
import { boundNames, chainOf, isErased, isFunction, unwrap } from './syntax';

/** Sorts the top-level statements into imports, exports and declarations. */
export function collectDeclarations(file: File): void {
  let statements = 0;
  for (const node of file.source.program.body) {
    if (!declare(file, node)) file.declare(`<${isErased(node) ? 'types' : statements++}>`, node, 'statement');
  }
}

function declare(file: File, node: Node): boolean {
  switch (node.type) {
    case 'ImportDeclaration':
      declareImport(file, node);
      return true;
    case 'ExportAllDeclaration': {
      const types = node.exportKind === 'type';
      const request = reexport(file, node.source, types, node.attributes);
      if (node.exported)
        file.exports.set(exportName(node.exported), withForm(target(request), types && 'type'));
      else file.stars.push(request);
      return true;
    }
    case 'ExportNamedDeclaration': {
      if (node.declaration) {
        for (const name of namesOf(node.declaration)) file.exports.set(name, target(name));
        return declare(file, node.declaration);
      }
      const types = node.exportKind === 'type';
      const request = node.source && reexport(file, node.source, types, node.attributes);
      if (request !== null && !types && node.specifiers.length > 0) {
        if (node.specifiers.every((each) => each.exportKind === 'type'))
          file.requestAt(request).loads = 'if-kept';
      }
      for (const { local, exported, exportKind } of node.specifiers) {
        const name = exportName(local);
        const binding = request === null ? target(name) : target(request, [name]);
        const isType = types || exportKind === 'type';
        file.exports.set(exportName(exported), withForm(binding, isType && 'type'));
      }
      return true;
    }
    case 'ExportDefaultDeclaration':
      declareDefault(file, node);
      return true;
    case 'TSExportAssignment':
      file.commonJs = true;
      file.exports.set(WHOLE_EXPORT, target(WHOLE_EXPORT));
      file.declare(WHOLE_EXPORT, node.expression, 'expression');
      return true;
    case 'TSImportEqualsDeclaration': {
      if (node.moduleReference.type !== 'TSExternalModuleReference') break;
      const { expression } = node.moduleReference;
      const loads = node.importKind === 'type' ? 'never' : 'if-kept';
      const request = file.request(expression, { specifier: expression.value, style: 'require', loads });
      file.imports.set(node.id.name, withForm(target(request), loads === 'never' && 'type'));
      return true;
    }
    case 'VariableDeclaration':
      declareVariables(file, node);
      return true;
    case 'ExpressionStatement':
      return (
        typeof node.directive === 'string' ||
        declareCommonJsExport(file, unwrap(node.expression)) ||
        declareRequired(file, undefined, node.expression) ||
        declareProperty(file, unwrap(node.expression))
      );
    case 'TSModuleDeclaration':
      if (node.id.type === 'Identifier' && !node.global) break;
      file.ambient ||= isErased(node);
      return false;
  }
  const [name] = namesOf(node);
  if (name !== undefined) file.declare(name, node, 'declaration');
  return name !== undefined;
}

/** A module may export a name that is no identifier, as in `export { a as 'a-b' }`. */
function exportName(node: ModuleExportName): string {
  return node.type === 'Literal' ? node.value : node.name;
}

function namesOf(node: Node): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => boundNames(id));
  let id: Node | null | undefined = 'id' in node ? node.id : undefined;
  while (id?.type === 'TSQualifiedName') id = id.left;
  return id?.type === 'Identifier' ? [id.name] : [];
}

function reexport(
  file: File,
  source: Node & { value: string },
  types: boolean,
  attributes: readonly Node[],
): number {
  const loads = types ? 'never' : 'always';
  return file.request(source, {
    specifier: source.value,
    style: 'import',
    loads,
    reexport: true,
    ...attributesOf(attributes),
  });
}

function attributesOf(attributes: readonly Node[]): Pick<Request, 'attributes'> {
  return attributes.length > 0 ? { attributes: fingerprint(attributes, 'runtime') } : {};
}

function declareImport(file: File, node: ImportDeclaration): void {
  const { source, specifiers, importKind, attributes } = node;
  // TypeScript drops `import {} from 'x'`. The syntax tree tells it from `import 'x'` only by the room before the source.
  const bare = source.start - node.start >= 'import{}from'.length ? 'unless-dropped' : 'always';
  const loads = importKind === 'type' ? 'never' : specifiers.length > 0 ? 'if-kept' : bare;
  const request = file.request(source, {
    specifier: source.value,
    style: 'import',
    loads,
    ...attributesOf(attributes),
  });
  for (const specifier of specifiers) {
    const named = specifier.type === 'ImportSpecifier' ? exportName(specifier.imported) : 'default';
    const path = specifier.type === 'ImportNamespaceSpecifier' ? [] : [named];
    const isType = importKind === 'type' || ('importKind' in specifier && specifier.importKind === 'type');
    file.imports.set(specifier.local.name, withForm(target(request, path), isType && 'type'));
  }
}

function declareDefault(file: File, { declaration }: ExportDefaultDeclaration): void {
  const node = unwrap(declaration);
  const [name] = node.type.endsWith('Expression') ? [] : namesOf(node);
  // A name that is not declared yet may be read too early, which only a unit of its own can show.
  const alias =
    node === declaration && node.type === 'Identifier' && file.has(node.name) ? node.name : undefined;
  file.exports.set('default', withForm(target(name ?? alias ?? 'default'), alias !== undefined && 'copy'));
  if (name) file.declare(name, declaration, 'declaration');
  else if (!alias) file.declare('default', declaration, 'expression');
}

function declareVariables(file: File, node: VariableDeclaration): void {
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    if (init && node.kind === 'const' && declareRequired(file, id, init)) continue;
    const [first = `<${node.start}>`, ...others] = boundNames(id);
    if (node.declare) {
      for (const name of [first, ...others]) file.declare(name, node, 'declaration');
      continue;
    }
    const form = node.kind === 'const' ? 'const' : 'variable';
    file.declare(first, declarator, form);
    for (const name of others) file.declare(name, id, 'variable', first);
  }
}

/** `Button.defaultProps = …` can be observed only through `Button`, so it belongs to that declaration. */
function declareProperty(file: File, node: Node): boolean {
  if (node.type !== 'AssignmentExpression' || node.operator !== '=') return false;
  const { root, path } = chainOf(node.left);
  if (root.type !== 'Identifier' || path.length !== (path[0] === 'prototype' ? 2 : 1)) return false;
  const declaration = file.declarations.get(root.name);
  const value = file.constant(root.name) ?? (declaration?.form === 'declaration' && declaration.nodes[0]);
  if (!declaration || !value || !(isFunction(unwrap(value)) || path[0] === 'displayName')) return false;
  file.declare(root.name, node, declaration.form);
  return true;
}
