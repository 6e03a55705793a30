import { digest, fingerprintOf, type Syntax } from '../../tree-sitter/syntax';
import { dottedName } from './dotted-name';

const FINAL_CLASSES = /^(bool|NotImplemented)$/;
const MUTABLE = /^(list|set|dictionary)$/;

/**
 * Making a class runs checks that can fail although no code of its own runs: a dataclass's fields may be in the wrong
 * order, a slot may clash with an attribute, and two bases may not go together. This gives the fingerprint of what
 * those checks see, and nothing for a class that is sure to pass them.
 */
export function checkedLayout(statement: Syntax): string | undefined {
  const node = statement.get('definition') ?? statement;
  const decorators = statement.named.filter(({ type }) => type === 'decorator');
  const heritage = node.get('superclasses');
  const bases = (heritage?.named ?? []).map((base) => dottedName(base) ?? base.text);
  const members = (node.get('body')?.named ?? []).map((member) =>
    member.type === 'expression_statement'
      ? (member.named[0] ?? member)
      : (member.get('definition') ?? member),
  );
  const nameOf = (member: Syntax) => (member.get('left') ?? member.get('name'))?.text ?? '';
  const names = members.map(nameOf);
  const fields = members.filter((member) => member.type === 'assignment' && member.get('type'));
  const defaults = fields.map((field) => field.get('right'));
  const checked: unknown[] = [];

  if (bases.length > 1 || bases.some((base) => FINAL_CLASSES.test(base))) checked.push(...bases);
  const slots = members.find((member) => nameOf(member) === '__slots__');
  if (slots) checked.push(fingerprintOf([slots]), ...bases, ...names);

  const isTuple = bases.some((base) => base.endsWith('NamedTuple'));
  if (decorators.length === 0 && !isTuple) return checked.length > 0 ? digest(checked) : undefined;

  const firstDefault = defaults.findIndex(Boolean);
  const isMisordered = firstDefault >= 0 && !defaults.slice(firstDefault).every(Boolean);
  const hasInheritedFields = bases.length > 0 && !isTuple;
  const hasMutableDefault = defaults.some((value) => MUTABLE.test(value?.type ?? ''));
  const hasComputedDefault = defaults.some((value) => value?.type === 'call');
  if (isMisordered || hasInheritedFields || hasMutableDefault || hasComputedDefault) {
    const kindOf = (value: Syntax | undefined) => value && MUTABLE.test(value.type);
    checked.push(...bases, ...fields.flatMap((field) => [nameOf(field), String(kindOf(field.get('right')))]));
  }
  // `total_ordering` needs one special method, and `dataclass(frozen=True)` and `NamedTuple` forbid others.
  const isBareDataclass = !isTuple && decorators.every(({ text }) => /\bdataclass\s*$/.test(text));
  if (!isBareDataclass) checked.push('special', ...names.filter((name) => name.startsWith('_')));
  return checked.length > 0 ? digest(checked) : undefined;
}
