import { joinPatterns, knownEnd, TEMPORARY, UNKNOWN_PATH } from '../../tree-sitter/select/path-patterns';
import type { Syntax } from '../../tree-sitter/syntax';

const MAX_DEPTH = 16;

/** The names of the standard library's functions that read nothing but the path in their first argument. */
const READS_FIRST_ARGUMENT =
  /^(ReadFile|ReadDir|Open|OpenFile|OpenRoot|OpenReader|Stat|Lstat|DirFS|Dir|Walk|WalkDir|Glob)$/;
/** A template has these as methods, which no import leads to. */
const READS_ALL_ARGUMENTS = /^(ParseFiles|ParseGlob)$/;

function argumentsOf(selector: Syntax): Syntax[] | undefined {
  return selector.field === 'function' ? selector.parent?.get('arguments')?.named : undefined;
}

/** The ends of the paths that a selector such as `page.ParseFiles` reads. */
export function readsOfTemplate(selector: Syntax, name: string): string[] {
  if (!READS_ALL_ARGUMENTS.test(name)) return [];
  return argumentsOf(selector)?.flatMap((node) => knownEnd(patternOf(node, 0))) ?? [UNKNOWN_PATH];
}

/** The end of the path that a selector such as `os.ReadFile` is called with, if that is known. */
export function readsOfFunction(selector: Syntax, name: string): string[] | undefined {
  if (!READS_FIRST_ARGUMENT.test(name)) return undefined;
  const patterns = knownEnd(patternOf(argumentsOf(selector)?.[0], 0));
  // An unknown path counts only if the callee turns out to be the standard library's, which its name alone says.
  return patterns.includes(UNKNOWN_PATH) ? undefined : patterns;
}

/** The path that an expression gives, with a star for each stretch that the code does not spell out. */
function patternOf(node: Syntax | undefined, depth: number): string {
  if (!node || depth > MAX_DEPTH) return UNKNOWN_PATH;
  const inner = (child: Syntax | undefined) => patternOf(child, depth + 1);
  switch (node.type) {
    case 'raw_string_literal':
      return node.text.slice(1, -1);
    case 'interpreted_string_literal':
      return node.text
        .slice(1, -1)
        .replace(/\\\\|\\[^/]*/g, (escape) => (escape === '\\\\' ? '/' : UNKNOWN_PATH));
    case 'binary_expression':
      return inner(node.get('left')) + inner(node.get('right'));
    case 'identifier':
      return inner(onlyValueOf(node));
    case 'call_expression': {
      const callee = node.get('function')?.text ?? '';
      const given = node.get('arguments')?.named ?? [];
      if (/\.(TempDir|MkdirTemp)$/.test(callee)) return TEMPORARY;
      if (/^(file)?path\.Join$/.test(callee)) return joinPatterns(given.map(inner));
      if (callee === 'fmt.Sprintf') return inner(given[0]).replace(/%[^a-z%]*[a-z%]/gi, UNKNOWN_PATH);
      return /^filepath\.(Abs|Clean|FromSlash)$/.test(callee) ? inner(given[0]) : UNKNOWN_PATH;
    }
    default:
      return UNKNOWN_PATH;
  }
}

/** The value of a local that is given one only once, or of a constant of the file. */
function onlyValueOf(identifier: Syntax): Syntax | undefined {
  const declaration = identifier.closest(({ parent }) => parent?.type === 'source_file');
  const bindings: Syntax[] = [];
  declaration?.walk((node) => {
    if (node.type === 'identifier' && node.text === identifier.text && mayBind(node)) bindings.push(node);
  });
  const constants = (declaration?.parent?.named ?? [])
    .filter(({ type }) => type === 'const_declaration')
    .flatMap(({ named }) => named.flatMap((spec) => spec.all('name')))
    .filter(({ text }) => text === identifier.text);
  const [only, other] = bindings.length > 0 ? bindings : constants;
  if (!only || other) return undefined;

  const list = only.parent?.type === 'expression_list' ? only.parent : undefined;
  const statement = list?.parent ?? only.parent;
  if (!statement || !/^(short_var_declaration|var_spec|const_spec)$/.test(statement.type)) return undefined;
  // Outside the block of a local, the name means a variable of the package.
  const block = statement.closest(({ type }) => type === 'statement_list');
  if (block && (identifier.start < statement.end || identifier.start > block.end)) return undefined;
  const names = list?.named ?? statement.all('name');
  return (statement.get('right') ?? statement.get('value'))?.named[names.indexOf(only)];
}

function mayBind({ field, parent }: Syntax): boolean {
  const isListed = parent?.type === 'expression_list' && /^(left|alias)$/.test(parent.field ?? '');
  return field === 'name' || isListed || parent?.get('operator')?.text === '&';
}
