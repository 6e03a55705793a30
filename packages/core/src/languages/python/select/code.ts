import type { ReadingCall } from '../../tree-sitter/select/path-patterns';
import { piecesOf, REFLECTION } from '../../tree-sitter/select/program';
import type { Syntax } from '../../tree-sitter/syntax';
import { importsOf, plainString, type PythonImport } from '../imports';
import { parametersOf } from './bindings';
import { dottedName } from './dotted-name';
import { readsOfFunction, readsOfMethod } from './file-access';

/** Mentioned by code that may reach into any module that is loaded. */
export const ANY_MODULE = '<any module>';
/** Mentioned by code that patches a target whose name it builds, which imports that target's module. */
export const BUILT_TARGET = '<built target>';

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
  /** The calls whose path is known. Their callees are not among `paths`. */
  readonly readers: ReadingCall[];
  /** The patterns of the paths that it reads by methods such as `read_text`. */
  readonly reads: string[];
  /** The same for calls such as `x.exists()`, which read only if `x` is a path. */
  readonly possibleReads: string[];
  /** The fixtures that it asks for by a string. `?` is for a name that is computed. */
  readonly fixtures: string[];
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
  readers: [],
  reads: [],
  possibleReads: [],
  fixtures: [],
});

export function withoutRepeats<Found extends Code>(code: Found): Found {
  const keys = Object.keys(emptyCode()) as (keyof Code)[];
  return { ...code, ...Object.fromEntries(keys.map((key) => [key, [...new Set<unknown>(code[key])]])) };
}

type Mode = 'paths' | 'held' | 'annotations';

export function scan(node: Syntax, code: Code, mode: Mode = 'paths', locals: readonly string[] = []): void {
  const descend = (nodes: readonly Syntax[], inner = mode) =>
    nodes.forEach((child) => scan(child, code, inner, locals));
  const read = node.type === 'attribute' ? readsOfMethod(node) : undefined;
  if (read) code[read.isCertain ? 'reads' : 'possibleReads'].push(...read.patterns);
  const dotted = dottedName(node);
  if (dotted) {
    const names = dotted.split('.');
    code.names.push(...names);
    if (locals.includes(names[0]!)) return;
    const patterns = node.field === 'function' && node.parent ? readsOfFunction(node.parent) : undefined;
    if (patterns) code.readers.push({ callee: dotted, patterns });
    else code[mode].push(dotted);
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
  if (/(^|\.)(mock(er)?\.patch|monkeypatch\.(set|del)attr)$|^patch$/.test(callee) && isBuilt)
    code.names.push(BUILT_TARGET);
  // These take a module or a dictionary by name, and that name need not have a dot.
  if (/(^|\.)patch\.(multiple|dict)$/.test(callee) && literal) code.targets.push(literal);
  const method = call.get('function')?.text ?? '';
  if (/\b(usefixtures|getfixturevalue)$/.test(method))
    code.fixtures.push(...(call.get('arguments')?.named ?? []).map((name) => plainString(name) ?? '?'));
  if (/(^|\.)patch$/.test(callee) && first && literal === undefined) code.names.push(ANY_MODULE);
  return /^(get|has)attr$/.test(callee) && plainString(second) !== undefined;
}
