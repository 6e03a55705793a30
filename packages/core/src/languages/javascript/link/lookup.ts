import type { SymbolNode } from '../../../model/graph';
import type { Binding, Program } from '../exports/program';
import type { Target } from '../facts/model';

export type Declared = Extract<Binding, { kind: 'unit' }>;

/** `external` when the search ends at a class of a package or of the language. */
export type MemberAnswer = SymbolNode | 'external' | undefined;

const MAX_STEPS = 32;

/** Finds the declarations and members that names stand for. */
export class Lookup {
  constructor(
    private readonly program: Program,
    private readonly nodes: ReadonlyMap<string, SymbolNode>,
  ) {}

  /** As `Program.bind`, and through exports that only repeat a name, such as `module.exports = { add }`. */
  bind(file: string, target: Target, steps = 0): readonly Binding[] {
    const bindings = this.program.bind(file, target);
    if (!bindings.some((binding) => binding.kind === 'unit' && binding.unit.aliasOf)) return bindings;
    return bindings.flatMap((binding): readonly Binding[] => {
      if (binding.kind !== 'unit' || !binding.unit.aliasOf) return [binding];
      if (steps > MAX_STEPS) return [];
      const { to, path = [] } = binding.unit.aliasOf;
      return this.bind(binding.file, { to, path: [...path, ...binding.path] }, steps + 1);
    });
  }

  /** The member of a class or an object, be it its own, inherited, or that of the class it is an instance of. */
  member(owner: Pick<Declared, 'file' | 'unit'>, name: string, steps = 0): MemberAnswer {
    const own = this.nodes.get(`${owner.file}#${owner.unit.name}.${name}`);
    return own ?? (steps > MAX_STEPS ? undefined : this.inherited(owner, name, steps));
  }

  inherited({ file, unit }: Pick<Declared, 'file' | 'unit'>, name: string, steps = 0): MemberAnswer {
    const parent =
      unit.kind === 'class' ? unit.references.find(({ use }) => use === 'extends') : unit.instanceOf;
    return parent && this.memberOf(file, parent, name, steps + 1);
  }

  memberOf(file: string, owner: Target, name: string, steps = 0): MemberAnswer {
    const [binding] = this.bind(file, owner);
    if (binding?.kind === 'external') return 'external';
    return binding?.kind === 'unit' && binding.path.length === 0
      ? this.member(binding, name, steps)
      : undefined;
  }
}
