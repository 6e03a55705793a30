import type { Syntax } from '../../tree-sitter/syntax';
import { importsOf, plainString, type PythonImport } from '../imports';
import { dottedName } from './dotted-name';

const IMPORTS_ITS_ARGUMENT =
  /^(patch|(\w+\.)?mock(er)?\.patch|monkeypatch\.(set|del)attr|(importlib\.)?import_module)$/;
const HARMLESS_DECORATOR = /^@\s*([\w.]+\.)?(patch|parametrize)\b/;
const BRANCHING_STATEMENT = /^(if|for|while|try|match|return|raise)_statement$/;
const CONDITIONAL = /^(lambda|conditional_expression|\w+_comprehension|generator_expression|\w+_definition)$/;

/** What a test function imports, by a statement or by a patch, before anything may have ended or skipped it. */
export function sureImportsOfTest(statement: Syntax): PythonImport[] {
  const definition = statement.get('definition') ?? statement;
  const isTest = definition.type === 'function_definition' && definition.get('name')?.text.startsWith('test');
  const decorators = statement.named.filter(({ type }) => type === 'decorator');
  if (!isTest || !decorators.every(({ text }) => HARMLESS_DECORATOR.test(text))) return [];

  const found: PythonImport[] = [];
  let mayHaveEnded = false;
  const visit = (node: Syntax): boolean => {
    const callee = dottedName(node.get('function')) ?? '';
    mayHaveEnded ||= BRANCHING_STATEMENT.test(node.type) || /skip|xfail|raises|suppress/i.test(callee);
    const isRightOperand = node.field === 'right' && node.parent?.type === 'boolean_operator';
    if (mayHaveEnded || isRightOperand || CONDITIONAL.test(node.type)) return false;
    if (/^import_(from_)?statement$/.test(node.type)) found.push(...importsOf(node));
    if (IMPORTS_ITS_ARGUMENT.test(callee))
      found.push(...prefixesOf(plainString(node.get('arguments')?.named[0])));
    return true;
  };
  for (const part of [...decorators, definition.get('body')]) part?.walk(visit);
  return found;
}

/** A patch imports as much of its target as is a module. */
function prefixesOf(dotted: string | undefined): PythonImport[] {
  const names = dotted && !dotted.startsWith('.') ? dotted.split('.') : [];
  return names.map((_, last) => ({ specifier: names.slice(0, last + 1).join('.'), path: [], alias: '' }));
}
