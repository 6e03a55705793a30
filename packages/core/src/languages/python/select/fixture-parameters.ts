import type { Syntax } from '../../tree-sitter/syntax';
import { parametersOf } from './bindings';
import { dottedName } from './dotted-name';

/** pytest leaves out the parameters that have a default, and one for each mock that a decorator passes. */
export function fixtureParameters(statement: Syntax, isMethod: boolean): string[] {
  const definition = statement.get('definition') ?? statement;
  const declared = definition.get('parameters')?.named ?? [];
  const optional = declared
    .filter(({ type, text }) => type.endsWith('default_parameter') || text.startsWith('*'))
    .map(({ text }) => /[\p{L}\p{N}_]+/u.exec(text)?.[0]);
  const mocks = statement.named.filter(({ type, named: [call] }) => {
    const [, method] = /(?:^|\.)(patch|patch\.object)$/.exec(dottedName(call?.get('function')) ?? '') ?? [];
    const given = call?.get('arguments')?.named ?? [];
    const replacements = given.filter(
      (each) => each.type !== 'keyword_argument' || each.get('name')?.text === 'new',
    );
    return type === 'decorator' && method && replacements.length === (method === 'patch' ? 1 : 2);
  });
  const names = parametersOf(definition).filter((name) => !optional.includes(name));
  return names.slice(mocks.length > 0 ? mocks.length + Number(isMethod) : 0);
}
