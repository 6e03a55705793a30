import { ownerOf } from '../../tree-sitter/facts';
import { keyOf, type Part, REFLECTION, widest } from '../../tree-sitter/select/program';
import { protocolMethods } from '../standard-library';
import type { Unit } from './behaviour';
import type { Context } from './context';
import { dependenciesOf } from './dependencies';

type Parts = Record<'unit' | 'whole' | 'name' | 'shape', (file: string, name: string) => Part>;
type Details = Pick<Part, 'fingerprint' | 'uses'> & Partial<Part>;

export function unitParts({ roots, names, registration, session, members }: Context): Parts {
  const membersOf = (file: string, unit: Unit) =>
    unit.kind === 'class'
      ? [...names.unitsOf(file).values()].filter(({ name }) => ownerOf(name) === unit.name)
      : [];
  const part =
    (verb: string, describe: (file: string, unit: Unit) => Details) =>
    (file: string, name: string): Part => {
      const unit = names.unitsOf(file).get(name);
      const details = unit ? describe(file, unit) : { fingerprint: 'absent', uses: [] };
      return {
        kind: 'uses',
        note: `${verb} ${name}`,
        files: [file],
        line: unit?.line,
        symbol: `${file}#${name}`,
        ...details,
      };
    };

  return {
    unit: part('uses', (file, unit) => {
      const own = dependenciesOf(file, unit, names, roots);
      const requests = session.requestsOf(file, unit);
      const uses = [...own.uses];
      const guarded = [...own.guarded];
      for (const member of membersOf(file, unit)) {
        const [key, name] = [keyOf('unit', file, member.name), member.name.slice(unit.name.length + 1)];
        // The interpreter calls `__x__` methods, and code that mangles `__x` spells it `_Class__x`.
        // An abstract method decides whether the class can have instances at all.
        const isAbstract = member.decorators.some((decorator) => decorator.includes('abstract'));
        if (name.endsWith('__') || protocolMethods.has(name) || isAbstract) uses.push(key);
        else guarded.push({ key, by: [name, `_${unit.name.split('.').at(-1)}${name}`, REFLECTION] });
      }
      if (unit.kind === 'class' && (!members || registration.isOpen(file, unit)))
        uses.push(keyOf('whole', file, unit.name));
      return {
        ...own,
        fingerprint: unit.fingerprint + unit.position,
        uses,
        guarded,
        mentions: [...own.mentions, ...(requests.mentions ?? [])],
        reach: widest([own.reach, requests.reach]),
      };
    }),

    /** A unit with all its methods, own and inherited. */
    whole: part('uses', (file, unit) => {
      const bases = registration.basesOf(file, unit).filter((base) => base.kind === 'unit');
      const inner = [...membersOf(file, unit).map((member) => ({ file, unit: member })), ...bases];
      return {
        fingerprint: '',
        uses: [
          keyOf('unit', file, unit.name),
          ...inner.map((each) => keyOf('whole', each.file, each.unit.name)),
        ],
      };
    }),

    /** That the name exists, which is all that importing it needs. */
    name: part('imports', (_file, unit) => ({ fingerprint: unit.position, uses: [] })),

    /** What subclassing it or naming it in an annotation needs: all but the bodies of functions. */
    shape: part('refers to', (file, unit) => ({
      fingerprint: unit.kind === 'function' ? unit.position : unit.fingerprint + unit.position,
      uses: membersOf(file, unit).flatMap(({ name }) =>
        name.endsWith('.__class_getitem__') ? [keyOf('unit', file, name)] : [],
      ),
    })),
  };
}
