import { deferringDecorators, fileModules, plainModules } from '../standard-library';
import type { Unit } from './behaviour';
import type { Names, Target } from './names';

export interface Registration {
  /** Whether loading its module may call the unit, or store it where code can call it without naming it. */
  isRegistered(file: string, unit: Unit): boolean;
  /** Whether code outside the workspace may call any method of the class. */
  isOpen(file: string, unit: Unit): boolean;
  basesOf(file: string, unit: Unit): Target[];
}

/** Fixtures are known by their decorator's name, so under another name nothing else would find them. */
const isRenamedFixture = (dotted: string, target: Target) =>
  target.kind === 'external' && target.name.endsWith('.fixture') && !dotted.endsWith('fixture');

/** `wrappers` are the user's deferring decorators, as `module#name`. */
export function findRegistration(names: Names, wrappers: readonly string[]): Registration {
  const deferring = new Set(wrappers.map((wrapper) => wrapper.replace('#', '.')));
  const meanings = (file: string, dotted: string) => {
    const targets = names
      .resolve(file, dotted)
      .filter((target) => target.kind !== 'module' || target.isWhole);
    // A star import from outside may offer any name, but is taken not to hide a built-in one.
    const builtin = targets.filter(
      (target) => target.kind === 'external' && target.name.startsWith('builtins.'),
    );
    const isBuiltin =
      /^(staticmethod|classmethod|property)$/.test(dotted) &&
      targets.every(({ kind }) => kind === 'external');
    return isBuiltin && builtin.length > 0 ? builtin : targets;
  };
  const defers = (target: Target) => {
    if (target.kind === 'external')
      return deferringDecorators.test(target.name) || deferring.has(target.name);
    if (target.kind !== 'unit' || !target.isWhole) return false;
    const dotted = `.${target.file.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.')}.${target.unit.name}`;
    return [...deferring].some((wrapper) => dotted.endsWith(`.${wrapper}`));
  };
  const hasUnknownDecorator = (file: string, { decorators }: Unit) =>
    decorators.some((dotted) =>
      meanings(file, dotted).some((target) => !defers(target) || isRenamedFixture(dotted, target)),
    );
  const basesOf = (file: string, { bases }: Unit) => bases.flatMap((dotted) => meanings(file, dotted));

  /** Whether the test holds for an ancestor that is not a class of the workspace, or `own` for one that is. */
  function inherits(
    file: string,
    unit: Unit,
    foreign: (name: string) => boolean,
    own: (file: string, base: Unit) => boolean,
  ) {
    const seen = new Map([[unit, file]]);
    for (const [subclass, where] of seen) {
      for (const base of basesOf(where, subclass)) {
        if (base.kind === 'external' && !foreign(base.name)) continue;
        if (base.kind !== 'unit' || !base.isWhole || base.unit.kind !== 'class' || own(base.file, base.unit))
          return true;
        seen.set(base.unit, base.file);
      }
    }
    return false;
  }
  const isBuiltinClass = (name: string) =>
    /^builtins\.(\w+(Error|Exception|Warning)|Exception|[a-z]+)$/.test(name);
  const keepsRegister = (name: string) => {
    const top = name.split('.')[0]!;
    return top === 'enum' || !(isBuiltinClass(name) || plainModules.has(top) || fileModules.has(top));
  };
  const callsMethods = (name: string) =>
    !isBuiltinClass(name) && !/^(abc|typing|typing_extensions)\./.test(name);
  const seesSubclasses = (file: string, base: Unit) =>
    base.hasMetaclass ||
    hasUnknownDecorator(file, base) ||
    names.unitsOf(file).has(`${base.name}.__init_subclass__`);

  return {
    basesOf,
    isRegistered: (file, unit) =>
      unit.isEager ||
      unit.hasMetaclass ||
      hasUnknownDecorator(file, unit) ||
      inherits(file, unit, keepsRegister, seesSubclasses),
    isOpen: (file, unit) =>
      hasUnknownDecorator(file, unit) || inherits(file, unit, callsMethods, hasUnknownDecorator),
  };
}
