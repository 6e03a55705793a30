import type { Node } from 'oxc-parser';
import { type File, target, withForm } from './file';
import { WHOLE_EXPORT } from './model';
import { chainOf, dottedName, keyName, stringOf, unwrap } from './syntax';

/** Reads `exports.x = …` and `module.exports = …` as exports. */
export function declareCommonJsExport(file: File, node: Node): boolean {
  if (node.type !== 'AssignmentExpression' || node.operator !== '=') return false;
  const [matched, name] =
    /^(?:module\.exports|exports(?=\.))(?:\.([^.]+))?$/.exec(dottedName(node.left)) ?? [];
  if (!matched || file.has('exports') || file.has('module')) return false;
  file.commonJs = true;
  const add = (key: string, value: Node): void => {
    const local = key === WHOLE_EXPORT ? key : `exports.${key}`;
    file.exports.set(key, target(local));
    const forwards =
      !file.has(local) && declareRequired(file, { ...value, type: 'Identifier', name: local } as Node, value);
    if (!forwards) file.declare(local, value, 'expression');
  };
  if (name) {
    // A property of `module.exports = value` may be read by that value's own code.
    if (file.exports.has(WHOLE_EXPORT)) return false;
    add(name, node.right);
    return true;
  }
  // Replacing the exports drops those before, and `exports.x` no longer adds to them.
  const properties =
    file.exports.size === 0 && !usesExportsLater(file, node) && plainProperties(unwrap(node.right));
  if (!properties && file.exports.size > 0) return false;
  for (const [key, value] of properties || [[WHOLE_EXPORT, node.right] as const]) add(key, value);
  return true;
}

function usesExportsLater(file: File, assignment: Node): boolean {
  return file.source.program.body.some(
    (node) =>
      node.start > assignment.start &&
      node.type === 'ExpressionStatement' &&
      node.expression.type === 'AssignmentExpression' &&
      dottedName(node.expression.left).startsWith('exports.'),
  );
}

function plainProperties(node: Node): (readonly [string, Node])[] | undefined {
  if (node.type !== 'ObjectExpression') return undefined;
  const entries = node.properties.map((each) => {
    if (each.type !== 'Property' || each.kind !== 'init') return undefined;
    const name = keyName(each.key, each.computed);
    return name === undefined || name === '__proto__' ? undefined : ([name, each.value] as const);
  });
  return entries.every((entry) => entry !== undefined) ? entries : undefined;
}

/** Reads a top-level `require('x')` or `await import('x')`, and the constants that it fills, as an import. */
export function declareRequired(file: File, pattern: Node | undefined, value: Node): boolean {
  const { root, path } = chainOf(value);
  const imported = root.type === 'AwaitExpression' ? unwrap(root.argument) : undefined;
  const required = root.type === 'CallExpression' && dottedName(root.callee) === 'require';
  const source =
    imported?.type === 'ImportExpression' ? imported.source : required ? root.arguments[0] : undefined;
  const specifier = stringOf(source);
  const bindings = pattern ? bindingsOf(pattern) : [];
  // Reading deeper than an export may throw or run a getter, which is an effect of its own.
  if (!source || specifier === undefined || !bindings?.every(([, taken]) => path.length + taken.length < 2))
    return false;
  if (!pattern && path.length > 0) return false;
  const request = file.request(source, {
    specifier,
    style: required ? 'require' : 'import',
    loads: 'always',
  });
  for (const [local, taken] of bindings) {
    const names = [...path, ...taken];
    file.imports.set(local, withForm(target(request, names), names.length > 0 && 'copy'));
  }
  return true;
}

function bindingsOf(pattern: Node): [local: string, path: string[]][] | undefined {
  if (pattern.type === 'Identifier') return [[pattern.name, []]];
  if (pattern.type !== 'ObjectPattern') return undefined;
  const bindings: [string, string[]][] = [];
  for (const each of pattern.properties) {
    if (each.type !== 'Property' || each.value.type !== 'Identifier') return undefined;
    const name = keyName(each.key, each.computed);
    if (name === undefined) return undefined;
    bindings.push([each.value.name, [name]]);
  }
  return bindings;
}
