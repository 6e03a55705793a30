import type { Node, Statement } from 'oxc-parser';
import { insertAt, lineBreakOf, splice } from '@nx-impact/core/editing';
import { exportedValue, nodesOf, parseConfig, sourceOf, stringOf, type ConfigModule } from './config-module';
import { UnsafeEdit } from './wiring';

/** The name of the function, in each runner's entry, that wires a config of any shape. */
export const WRAPPER = 'withNxImpact';

/** A string literal in the quotes that the file uses. */
export function quoted(module: ConfigModule, value: string): string {
  const first = nodesOf(module, 'Literal').find((node) => stringOf(node) !== undefined);
  const quote = first ? module.text[first.start] : "'";
  return `${quote}${value}${quote}`;
}

export function mentions(module: ConfigModule, specifier: string): boolean {
  return nodesOf(module, 'Literal').some((node) => stringOf(node) === specifier);
}

/** Imports or requires a name in the file's own style, where a linter that sorts imports would put it. */
export function addImport(module: ConfigModule, name: string, specifier: string): string {
  const { text, program } = module;
  const isModule = program.body.some(({ type }) => /^(Import|Export\w+)Declaration$/.test(type));
  const from = quoted(module, specifier);
  const semicolon = program.body.some(({ end }) => text[end - 1] === ';') ? ';' : '';
  const line = `${isModule ? `import { ${name} } from ${from}` : `const { ${name} } = require(${from})`}${semicolon}`;
  const lineBreak = lineBreakOf(text);

  const imports = program.body.flatMap((statement) => {
    const source = importedBy(statement);
    return source === undefined ? [] : [{ statement, source }];
  });
  const earlier = imports.findLast(({ source }) => !source.startsWith('.') && source < specifier);
  const restOfLine = earlier && /^[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(earlier.statement.end));
  if (restOfLine) return insertAt(text, earlier.statement.end + restOfLine[0].length, lineBreak + line);
  const first =
    imports[0]?.statement ??
    program.body.find((statement) => !('directive' in statement && statement.directive))!;
  return insertAt(text, startWithAnnotations(text, first.start), line + lineBreak);
}

/** Takes out the statement that imports from a module, once nothing uses it. */
export function removeImport(module: ConfigModule, specifier: string): string {
  const { text, program } = module;
  const statement = program.body.find((candidate) => importedBy(candidate) === specifier);
  if (!statement) return text;
  const identifiers = nodesOf(module, 'Identifier');
  const inside = ({ start }: Node) => statement.start <= start && start < statement.end;
  const names = identifiers.filter((node) => inside(node) && node.name !== 'require').map(({ name }) => name);
  if (identifiers.some((node) => !inside(node) && names.includes(node.name)))
    throw new UnsafeEdit(`it uses ${specifier} in a way of its own`);
  const lineBreak = /^[ \t]*\r?\n/.exec(text.slice(statement.end))?.[0] ?? '';
  return splice(text, { start: statement.start, end: statement.end + lineBreak.length }, '');
}

export function wrapExport(path: string, module: ConfigModule, specifier: string): string {
  const value = exportedValue(module);
  const isBinding = nodesOf(module, 'ExportSpecifier').some(({ local }) => local === value);
  if (isBinding || (value.type === 'FunctionDeclaration' && value.id))
    throw new UnsafeEdit('its export is a declaration that cannot be wrapped');
  const wrapped = splice(module.text, value, `${WRAPPER}(${sourceOf(module.text, value)})`);
  return addImport(parseConfig(path, wrapped), WRAPPER, specifier);
}

export function unwrapExport(module: ConfigModule): string {
  const { text } = module;
  const call = nodesOf(module, 'CallExpression').find(({ callee }) => sourceOf(text, callee) === WRAPPER);
  const config = call?.arguments[0];
  return config ? splice(text, call, sourceOf(text, config)) : text;
}

function importedBy(statement: Statement): string | undefined {
  if (statement.type === 'ImportDeclaration') return statement.source.value;
  const single = statement.type === 'VariableDeclaration' && statement.declarations.length === 1;
  const value = single ? statement.declarations[0]!.init : undefined;
  const requires =
    value?.type === 'CallExpression' && value.callee.type === 'Identifier' && value.callee.name === 'require';
  return requires ? stringOf(value.arguments[0]) : undefined;
}

/** Steps back over the comments that apply to the next statement alone. */
function startWithAnnotations(text: string, start: number): number {
  const annotation =
    /(?:\/\*\*\s*(?:\*\s*)?@type\b(?:(?!\*\/)[^])*\*\/|\/\/ *(?:@ts-[ei]|\S+-next-line|prettier-ignore).*)\s*$/;
  const found = annotation.exec(text.slice(0, start));
  return found ? startWithAnnotations(text, found.index) : start;
}
