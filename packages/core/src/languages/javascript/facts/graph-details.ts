import type { Node } from 'oxc-parser';
import type { Declaration, File } from './file';
import { fingerprint } from './fingerprint';
import { receiverOf } from './handovers';
import { isClass } from './members';
import type { InnerSymbol, Unit } from './model';
import { Findings } from './findings';
import { Scope } from './scope';
import { isFunction, keyName, unwrap } from './syntax';

/** What the symbol graph tells apart and selection does not. `members` are the functions that are units already. */
export function graphDetails(
  file: File,
  { name, form }: Declaration,
  value: Node,
  members: ReadonlyMap<string, unknown>,
): Pick<Unit, 'aliasOf' | 'instanceOf' | 'parts'> {
  if (isFunction(value)) return {};
  const aliasOf = form === 'expression' ? file.targetOf(value) : undefined;
  if (aliasOf) return { aliasOf };
  const place = { file, found: new Findings(file), owner: name };
  const instanceOf = receiverOf(place, value, new Scope(), new Map());
  if (typeof instanceOf === 'object') return { instanceOf };
  const parts = partsOf(file, value).filter((part) => !members.has(part.name));
  return parts.length > 0 ? { parts } : {};
}

function partsOf(file: File, value: Node): InnerSymbol[] {
  const candidates = isClass(value)
    ? value.body.body
    : value.type === 'ObjectExpression'
      ? value.properties
      : [];
  return candidates.flatMap((member) => {
    if (!('value' in member) || !member.value) return [];
    const name = keyName(member.key, member.computed);
    const isAbstract = member.type === 'TSAbstractMethodDefinition';
    const code = unwrap(member.value);
    if (name === undefined || !(isAbstract || (isFunction(code) && code.body))) return [];
    const [line, column] = file.source.locate(member.start);
    const [endLine, endColumn] = file.source.locate(member.end);
    return { name, line, column, endLine, endColumn, print: fingerprint([code], 'runtime') };
  });
}
