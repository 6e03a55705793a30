import { piecesOf, REFLECTION } from '../../tree-sitter/select/program';
import type { Syntax } from '../../tree-sitter/syntax';
import { importsOf, plainString, type PythonImport } from '../imports';

/** Mentioned by code that may reach into any module that is loaded. */
export const ANY_MODULE = '<any module>';

/** What a stretch of code refers to. Only parameters count as locals, so it errs towards too much. */
export interface Code {
  /** Dotted names whose values it uses. */
  readonly paths: string[];
  /** Dotted names that it only holds on to: they have to exist, but nothing of theirs runs. */
  readonly held: string[];
  /** Dotted names in annotations, which run only through reflection. */
  readonly annotations: string[];
  readonly imports: PythonImport[];
  /** Modules that it imports by a call, and may then do anything with. */
  readonly modules: string[];
  /** Strings that may name a module or something in one, as for `mock.patch`. */
  readonly targets: string[];
  /** Every identifier, and every word of its strings. */
  readonly names: string[];
  readonly strings: string[];
}

export const emptyCode = (): Code => ({
  paths: [],
  held: [],
  annotations: [],
  imports: [],
  modules: [],
  targets: [],
  names: [],
  strings: [],
});

export function withoutRepeats<Found extends Code>(code: Found): Found {
  const { paths, held, annotations, modules, targets, names, strings } = code;
  const lists = Object.entries({ paths, held, annotations, modules, targets, names, strings });
  return { ...code, ...Object.fromEntries(lists.map(([key, list]) => [key, [...new Set(list)]])) };
}

export function dottedName(node: Syntax | undefined): string | undefined {
  if (node?.type === 'identifier') return node.text;
  if (node?.type === 'dotted_name') return node.named.map(({ text }) => text).join('.');
  const object = node?.type === 'attribute' && dottedName(node.get('object'));
  return object ? `${object}.${node.get('attribute')!.text}` : undefined;
}

export function parametersOf(definition: Syntax): string[] {
  return (definition.get('parameters')?.named ?? []).flatMap((parameter) => {
    let name = parameter;
    while (name.named[0]) name = name.named[0];
    return name.type === 'identifier' ? [name.text] : [];
  });
}

type Mode = 'paths' | 'held' | 'annotations';

export function scan(node: Syntax, code: Code, mode: Mode = 'paths', locals: readonly string[] = []): void {
  const descend = (nodes: readonly Syntax[], inner = mode) =>
    nodes.forEach((child) => scan(child, code, inner, locals));
  const dotted = dottedName(node);
  if (dotted) {
    const names = dotted.split('.');
    code.names.push(...names);
    if (!locals.includes(names[0]!)) code[mode].push(dotted);
    return;
  }
  switch (node.type) {
    case 'import_statement':
    case 'import_from_statement':
      code.imports.push(...importsOf(node));
      return;
    case 'attribute':
    case 'keyword_argument':
      code.names.push((node.get('attribute') ?? node.get('name'))!.text);
      return descend(
        [(node.get('object') ?? node.get('value'))!],
        node.type === 'attribute' ? 'paths' : mode,
      );
    case 'function_definition':
    case 'lambda':
      code.names.push(...parametersOf(node));
      for (const parameter of node.get('parameters')?.named ?? []) {
        descend(parameter.named.filter(({ field }) => field === 'type' || field === 'value'));
      }
      descend(node.named.filter(({ field }) => field === 'return_type' || field === 'type_parameters'));
      return scan(
        node.get('body')!,
        code,
        'paths',
        withoutImported([...locals, ...parametersOf(node)], node),
      );
    case 'type':
      return descend(node.named, mode === 'held' ? mode : 'annotations');
    case 'global_statement':
      // What this function imports, others may use.
      code.paths.push(...node.named.map(({ text }) => text));
      return;
    case 'string':
      scanString(node, code, mode);
      return descend(
        node.named.filter(({ type }) => type === 'interpolation'),
        'paths',
      );
    case 'call':
      return descend(understoodCall(node, code) ? [node.get('arguments')!] : node.named, 'paths');
    default:
      return descend(node.named);
  }
}

/** An import in a function may give a parameter its value. */
function withoutImported(locals: readonly string[], definition: Syntax): string[] {
  const imported = new Set<string>();
  definition.walk((node) => {
    if (/^import_(from_)?statement$/.test(node.type))
      for (const { alias } of importsOf(node)) imported.add(alias);
  });
  return locals.filter((name) => !imported.has(name));
}

function scanString(node: Syntax, code: Code, mode: Mode) {
  if (node.parent?.type === 'expression_statement') return;
  const text = node.named.flatMap(({ type, text }) => (type === 'string_content' ? [text] : [])).join(' ');
  for (const piece of new Set(piecesOf(text))) code.strings.push(piece);
  for (const word of new Set(text.match(/[\p{L}_][\p{L}\p{N}_]*/gu))) code.names.push(word);
  if (mode === 'annotations') code.annotations.push(...piecesOf(text));
  else if (/^[\p{L}_][\p{L}\p{N}_]*([.:][\p{L}\p{N}_]+)+$/u.test(text))
    code.targets.push(text.replace(':', '.'));
}

/** Whether the call's literal arguments say all that its dynamic callee will do. */
function understoodCall(call: Syntax, code: Code): boolean {
  const callee = dottedName(call.get('function')) ?? '';
  const [first, second] = call.get('arguments')!.named;
  const literal = plainString(first);
  if (/(^|\.)(import_module|importorskip)$/.test(callee) && literal && !literal.startsWith('.')) {
    code.modules.push(literal);
    return true;
  }
  const isBuilt = first?.type === 'binary_operator' || (first?.type === 'string' && literal === undefined);
  if (/(^|\.)(patch|setattr|delattr)$/.test(callee) && isBuilt) code.names.push(ANY_MODULE, REFLECTION);
  if (/(^|\.)patch$/.test(callee) && first && literal === undefined) code.names.push(ANY_MODULE);
  return /^(get|has)attr$/.test(callee) && plainString(second) !== undefined;
}
