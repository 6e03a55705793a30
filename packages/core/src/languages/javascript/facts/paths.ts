import type { CallExpression, NewExpression, Node } from 'oxc-parser';
import type { File } from './file';
import type { Scope } from './scope';
import { chainOf, dottedName, unwrap } from './syntax';

export const FOLDER = '<dir>';
export const OWN_FILE = `${FOLDER}/<file>`;
/** Starts a glob whose first part is an alias or the name of a package. */
export const ALIASED = '<alias>';
/** Stands for text that is not known. */
export const ANY = '*';
const MAX_STEPS = 200;

/** What an expression's text may be, as far as literals, constants and path functions show it. */
export function textOf(expression: Node, scope: Scope, file: File): string {
  let steps = 0;

  function evaluate(wrapped: Node | undefined, within: Scope | undefined): string {
    if (!wrapped || ++steps > MAX_STEPS) return ANY;
    const node = unwrap(wrapped);
    switch (node.type) {
      case 'Literal':
        return typeof node.value === 'string' ? node.value : ANY;
      case 'TemplateLiteral':
        return node.quasis
          .map(
            ({ value, tail }, index) =>
              value.cooked + (tail ? '' : evaluate(node.expressions[index], within)),
          )
          .join('');
      case 'BinaryExpression':
        return node.operator === '+' ? evaluate(node.left, within) + evaluate(node.right, within) : ANY;
      case 'Identifier': {
        const local = within?.find(node.name);
        const constant = local ? local.constant : file.constant(node.name);
        if (constant) return evaluate(constant, local?.scope);
        return local ? ANY : node.name === '__dirname' ? FOLDER : node.name === '__filename' ? OWN_FILE : ANY;
      }
      case 'MemberExpression': {
        const name = dottedName(node);
        if (name === 'import.meta.dirname') return FOLDER;
        if (name === 'import.meta.url' || name === 'import.meta.filename') return OWN_FILE;
        return /^(href|pathname)$/.test(chainOf(node).path.at(-1) ?? '')
          ? evaluate(node.object, within)
          : ANY;
      }
      case 'CallExpression':
      case 'NewExpression':
        return call(node, within);
      default:
        return ANY;
    }
  }

  function call(node: CallExpression | NewExpression, within: Scope | undefined): string {
    const parts = (): string[] => node.arguments.map((each) => evaluate(each, within));
    switch (pathFunction(node, file)) {
      case 'join':
      case 'resolve': {
        const all = parts();
        return (
          all
            .slice(
              Math.max(
                0,
                all.findLastIndex((part) => part.startsWith(FOLDER)),
              ),
            )
            .join('/') || '.'
        );
      }
      case 'dirname':
        return `${parts()[0]}/..`;
      case 'cwd':
        return '.';
      case 'URL': {
        const [path = ANY, base] = parts();
        return base === undefined ? path : `${base}/../${path}`;
      }
      case undefined:
        return ANY;
      default:
        return parts()[0] ?? ANY;
    }
  }

  return evaluate(expression, scope);
}

/** Whether `textOf` may know something about the node. */
export function buildsText(node: Node, scope: Scope, file: File): boolean {
  switch (node.type) {
    case 'Literal':
      return typeof node.value === 'string';
    case 'TemplateLiteral':
      return true;
    case 'BinaryExpression':
      return node.operator === '+';
    case 'CallExpression':
    case 'NewExpression':
      return pathFunction(node, file) !== undefined;
    case 'MemberExpression':
      return node.object.type === 'MetaProperty';
    default:
      return node.type === 'Identifier' && textOf(node, scope, file).startsWith(FOLDER);
  }
}

/** The name of the function, if the call only builds a path from its arguments. */
export function pathFunction(node: CallExpression | NewExpression, file: File): string | undefined {
  const name = dottedName(node.callee);
  if (name === 'URL' || name === 'process.cwd') return name.replace('process.', '');
  // `path` may have been required inside a function.
  const [first] = node.arguments;
  if (first && dottedName(first) === '__dirname' && /^path\.(join|resolve)$/.test(name)) return 'join';
  const [root = '', ...rest] = name.split('.');
  if (!/^((node:)?(path|url)(\/\w+)?|pathe|upath)$/.test(file.specifierOf(root) ?? '')) return undefined;
  const last = rest.at(-1) ?? file.imports.get(root)?.path?.[0] ?? '';
  return /^(join|resolve|dirname|normalize|fileURLToPath|pathToFileURL|URL)$/.test(last) ? last : undefined;
}

/** Whether an expression is evidently made as a path of the file system, and not as a specifier. */
export function isFilePath(wrapped: Node, scope: Scope | undefined, file: File, depth = 0): boolean {
  const { root } = chainOf(wrapped);
  const follow = (node: Node | undefined, within = scope): boolean =>
    node !== undefined && depth < 8 && isFilePath(node, within, file, depth + 1);
  if (root.type === 'ConditionalExpression') return follow(root.consequent) || follow(root.alternate);
  if (root.type === 'CallExpression') return pathFunction(root, file) !== undefined || follow(root.callee);
  const local = root.type === 'Identifier' ? scope?.find(root.name) : undefined;
  return follow(local?.constant, local?.scope);
}

/** Whether text that is not known to be a path could name a file of the workspace. */
export function looksLikePath(text: string): boolean {
  if (text.length > 300 || /^[/*@#]|[\s<>|"]|:\/\/|^\W*$/.test(text)) return false;
  return text.includes('/') || /\.[a-z]\w{0,7}$/i.test(text);
}
