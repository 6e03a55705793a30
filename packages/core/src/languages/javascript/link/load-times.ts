import type { Edge } from '../../../model/graph';
import type { ModuleFacts, Request, Target, Unit } from '../facts/model';
import type { Emission } from '../resolve/tsconfig';
import type { Lookup } from './lookup';

type LoadTime = NonNullable<Edge['loads']>;

const JAVASCRIPT = /\.[cm]?jsx?$/;
const DECLARATIONS = /\.d\.([^./]+\.)?[cm]?ts$/;
const WORKER_QUERY = /[?&](shared)?worker(&|$)/;

/**
 * Says when the target of each of a file's requests runs. An import is taken as erased unless the compiler is known
 * to keep it, because doubt must not make a cycle.
 */
export function loadTimes(
  lookup: Lookup,
  emissionOf: (file: string) => Emission | undefined,
): (file: string, facts: ModuleFacts, request: Request, index: number) => LoadTime {
  function isKept(file: string, facts: ModuleFacts, index: number): boolean {
    const emission = emissionOf(file);
    if (!emission) return false;
    if (emission.keepsImports === 'all') return true;

    const { typeNames = [], metadata = [] } = facts.importDetails ?? {};
    const names = facts.imports
      .filter(([name, { to }]) => to === index && !typeNames.includes(name))
      .map(([name]) => name);
    const declares = (target: Target, matches: (unit: Unit) => boolean) =>
      lookup
        .bind(file, target)
        .some((binding) => binding.kind === 'unit' && binding.path.length === 0 && matches(binding.unit));
    const isValue = (name: string) =>
      lookup.bind(file, { to: name }).some(({ kind }) => kind === 'namespace') ||
      declares({ to: name }, ({ kind }) => kind !== 'type');
    if (emission.keepsImports === 'values' && names.some(isValue)) return true;

    // An interface, an alias or an enum is recorded as a built-in class, so only a class needs its module.
    const recorded = metadata.filter(
      ({ to, nullable }) => names.includes(String(to)) && (!nullable || emission.ignoresNull),
    );
    return (
      emission.decoratorMetadata && recorded.some((type) => declares(type, ({ kind }) => kind === 'class'))
    );
  }

  /** Only the module that declares them shows that the names in `export { Named } from './users'` are types. */
  function passesOnTypes(file: string, facts: ModuleFacts, index: number): boolean {
    if (JAVASCRIPT.test(file) || facts.stars.includes(index)) return false;
    const targets = [...facts.imports, ...facts.exports].filter(([, { to }]) => to === index);
    const isType = (target: Target) => {
      const bindings = lookup.bind(file, target);
      return (
        bindings.length > 0 && bindings.every((each) => each.kind === 'unit' && each.unit.kind === 'type')
      );
    };
    return targets.length > 0 && targets.every(([, target]) => isType(target));
  }

  return (file, facts, { specifier, loads }, index) => {
    const { data = [], evaluated = [] } = facts.importDetails ?? {};
    if (loads === 'never' || data.includes(index) || DECLARATIONS.test(file)) return 'never';
    // A query such as `?raw` or `?url` asks a bundler for something else than the module. A worker runs it apart.
    if (specifier.includes('?')) return WORKER_QUERY.test(specifier) ? 'lazily' : 'never';
    switch (loads) {
      case 'always':
        return passesOnTypes(file, facts, index) && !isKept(file, facts, index) ? 'never' : 'eagerly';
      case 'lazily':
        return evaluated.includes(index) ? 'eagerly' : 'lazily';
      case 'unless-dropped':
      case 'if-kept':
      case 'if-metadata':
        return JAVASCRIPT.test(file) || isKept(file, facts, index) ? 'eagerly' : 'never';
    }
  };
}
