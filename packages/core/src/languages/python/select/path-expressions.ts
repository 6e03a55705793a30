import { joinPatterns, TEMPORARY, UNKNOWN_PATH } from '../../tree-sitter/select/path-patterns';
import type { Syntax } from '../../tree-sitter/syntax';
import { bindingOf } from './bindings';
import { dottedName } from './dotted-name';

const MAX_DEPTH = 16;
const TEMPORARY_FIXTURE = /^(tmp_path|tmpdir)$/;
const MAKES_TEMPORARY =
  /(^|\.)(mkdtemp|TemporaryDirectory|gettempdir)$|^(tmp_path_factory|tmpdir_factory)\.mktemp$/;
const JOINS_ARGUMENTS = /^(pathlib\.)?(Pure)?(Posix)?Path$|(^|\.)path\.join$/;
const KEEPS_ARGUMENT = /^(str|(os\.)?fspath|((os\.)?path\.)?(abspath|realpath|normpath))$/;
const KEEPS_RECEIVER = /^(resolve|absolute|as_posix)$/;
const LISTS_RECEIVER = /^(iterdir|glob|rglob)$/;

/** The path that an expression gives, with a star for each stretch that the code does not spell out. */
export function pathPatternOf(node: Syntax | undefined, depth = 0): string {
  if (!node || depth > MAX_DEPTH) return UNKNOWN_PATH;
  const inner = (child: Syntax | undefined) => pathPatternOf(child, depth + 1);
  switch (node.type) {
    case 'string':
      return node.named.map((part) => stringPart(part, inner)).join('');
    case 'concatenated_string':
    case 'parenthesized_expression':
      return node.named.map(inner).join('');
    case 'binary_operator': {
      const operands = [node.get('left'), node.get('right')].map(inner);
      const operator = node.get('operator')?.text;
      if (operator === '/') return joinPatterns(operands);
      return operator === '+' ? operands.join('') : UNKNOWN_PATH;
    }
    case 'identifier': {
      const binding = bindingOf(node);
      if (binding.kind === 'value') return inner(binding.node);
      if (binding.kind === 'item') return listedPattern(binding.node, depth + 1);
      return binding.kind === 'parameter' && TEMPORARY_FIXTURE.test(node.text) ? TEMPORARY : UNKNOWN_PATH;
    }
    case 'call':
      return resultOf(node, inner);
    default:
      return UNKNOWN_PATH;
  }
}

function stringPart(part: Syntax, inner: (node: Syntax | undefined) => string): string {
  if (part.type === 'interpolation') return part.named.length === 1 ? inner(part.named[0]) : UNKNOWN_PATH;
  if (part.type !== 'string_content') return '';
  // An escape such as `\u00e9` is not decoded, but a doubled backslash separates folders.
  return part.text.replace(/\\\\|\\[^/]*/g, (escape) => (escape === '\\\\' ? '/' : UNKNOWN_PATH));
}

function resultOf(call: Syntax, inner: (node: Syntax | undefined) => string): string {
  const callee = call.get('function');
  const dotted = dottedName(callee) ?? '';
  const method = callee?.get('attribute')?.text ?? '';
  const given = call.get('arguments')?.named ?? [];
  if (MAKES_TEMPORARY.test(dotted)) return TEMPORARY;
  if (JOINS_ARGUMENTS.test(dotted)) return joinPatterns(given.map(inner));
  if (KEEPS_ARGUMENT.test(dotted)) return inner(given[0]);
  if (KEEPS_RECEIVER.test(method) && given.length === 0) return inner(callee?.get('object'));
  if (method === 'joinpath') return joinPatterns([callee?.get('object'), ...given].map(inner));
  return method === 'with_name' ? joinPatterns([UNKNOWN_PATH, inner(given[0])]) : UNKNOWN_PATH;
}

/** The paths that a call such as `folder.glob("*.json")` lists, also through `sorted` or `list`. */
export function listedPattern(call: Syntax, depth = 0): string {
  if (call.type !== 'call') return UNKNOWN_PATH;
  const callee = call.get('function');
  const [first] = call.get('arguments')?.named ?? [];
  if (first && /^(sorted|list)$/.test(dottedName(callee) ?? '')) return listedPattern(first, depth);
  if (!LISTS_RECEIVER.test(callee?.get('attribute')?.text ?? '')) return UNKNOWN_PATH;
  const folder = pathPatternOf(callee?.get('object'), depth + 1);
  return joinPatterns([folder, UNKNOWN_PATH, pathPatternOf(first, depth + 1)]);
}
