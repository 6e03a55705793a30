import type { Node } from 'oxc-parser';
import { fingerprint } from '../../languages/javascript/facts/fingerprint';
import { boundNames } from '../../languages/javascript/facts/syntax';
import { freeReferences } from './references';
import type { Site } from './sites';

/** The private fields of a file's classes, each with the print of its first value. */
export function privateFields(sites: readonly Site[]): Record<string, string> {
  return Object.fromEntries([...sites.flatMap(privateByName), ...sites.flatMap(declaredPrivate)]);
}

function declaredPrivate({ node, role, path, code }: Site): [string, string][] {
  const name = path.at(-1) ?? '';
  const isHidden = (member: Node) => 'accessibility' in member && /^pr/.test(member.accessibility ?? '');
  if (role === 'value' && 'key' in node && (isHidden(node) || /^[#_]/.test(name)))
    return [[name, 'value' in node && node.value ? fingerprint([node.value as Node], 'runtime') : '']];
  if (role !== 'constructor' || !code) return [];
  return code.params
    .filter(isHidden)
    .flatMap(boundNames)
    .map((field) => [field, '']);
}

/** A name that starts with an underscore is private by convention, and may be declared nowhere. */
function privateByName({ code }: Site): [string, string][] {
  const members = freeReferences(code ? [code] : []).flatMap(({ name, members: [member = ''] }) =>
    name === 'this' ? member : [],
  );
  return members.filter((member) => member.startsWith('_')).map((member) => [member, '']);
}
