import { posix } from 'node:path';
import { memoise } from '../../../model/memoise';
import type { PythonImport } from '../imports';
import type { ModulePath, SourceRoots } from '../source-roots';
import type { Behaviour, Unit } from './behaviour';

/** One thing that a name may mean. `isWhole` is false when the name goes on into the thing's attributes. */
export type Target =
  | { readonly kind: 'unit'; readonly file: string; readonly unit: Unit; readonly isWhole: boolean }
  | { readonly kind: 'module'; readonly path: ModulePath; readonly isWhole: boolean }
  /** `isProvided`: a module of the workspace answers to the name too, and is more likely meant. */
  | { readonly kind: 'external'; readonly name: string; readonly isProvided?: boolean }
  /** A module has no such declaration. Its load-time code, or a compiled extension, may still provide the name. */
  | { readonly kind: 'missing'; readonly path: ModulePath; readonly name?: string | undefined };

export interface Names {
  unitsOf(file: string): ReadonlyMap<string, Unit>;
  /** All that a dotted name may mean in a file, with the modules on the way. `imports` are a function's own. */
  resolve(file: string, dotted: string, imports?: readonly PythonImport[]): Target[];
  /** The same for what an import leads to, and for names beneath that. */
  follow(file: string, found: Pick<PythonImport, 'specifier' | 'path'>): Target[];
  /** The names that a module binds, with those of its star imports. */
  boundIn(file: string): string[];
  /** Whether a name is written anywhere in a file's code, other than in an import. */
  isMentioned(file: string, name: string): boolean;
}

/** Order and conditions decide which binding of a name wins, so all of them are followed. */
export function createNames(behaviourOf: (file: string) => Behaviour | undefined, roots: SourceRoots): Names {
  const unitsOf = memoise(
    (file: string) => new Map(behaviourOf(file)?.units.map((unit) => [unit.name, unit])),
  );
  const importsIn = (file: string) => behaviourOf(file)?.load.imports ?? [];
  const mentionsIn = memoise((file: string) => {
    const behaviour = behaviourOf(file);
    const codes = behaviour ? [behaviour.load, ...behaviour.units] : [];
    return new Set([...codes.flatMap(({ names }) => names), ...(behaviour?.dormantNames ?? [])]);
  });
  const starred = (file: string) =>
    importsIn(file).flatMap(({ alias, specifier }) =>
      alias === '*' ? roots.find(file, specifier).paths : [],
    );

  function inFile(
    file: string,
    path: readonly string[],
    seen: Set<string>,
    own: readonly PythonImport[] = [],
  ): Target[] {
    const [name, ...rest] = path as [string];
    const key = `${file} ${path.join('.')}`;
    if (seen.has(key) || path.length > 32) return [];
    seen.add(key);
    const unit = unitsOf(file).get(name);
    const targets: Target[] = unit ? [{ kind: 'unit', file, unit, isWhole: rest.length === 0 }] : [];
    for (const found of [...own, ...importsIn(file)]) {
      if (found.alias === name)
        targets.push(...follow(file, { ...found, path: [...found.path, ...rest] }, seen));
      if (found.alias !== '*') continue;
      const offered = follow(file, { ...found, path }, seen);
      if (
        offered.some((target) => target.kind !== 'missing' && (target.kind !== 'module' || target.isWhole))
      ) {
        targets.push(...offered.filter(({ kind }) => kind !== 'missing'));
      }
    }
    return targets;
  }

  function inModule(module: ModulePath, path: readonly string[], seen: Set<string>): Target[] {
    const passed: Target = { kind: 'module', path: module, isWhole: path.length === 0 };
    if (path.length === 0) return [passed];
    // These lead to everything in the module.
    if (/^__(dict|getattribute)__$/.test(path[0]!)) return [{ ...passed, isWhole: true }];
    const file = roots.fileOf(module);
    const child = posix.join(module, path[0]!);
    const isAsked = seen.has(`${file} ${path.join('.')}`);
    const own = file ? inFile(file, path, seen) : [];
    const found = [...own, ...(roots.exists(child) ? inModule(child, path.slice(1), seen) : [])];
    if (found.length > 0 || isAsked) return [passed, ...found];
    return [
      passed,
      { kind: 'missing', path: module, name: path[0] },
      ...(file ? inFile(file, ['__getattr__', '()'], seen) : []),
    ];
  }

  function follow(
    file: string,
    { specifier, path }: Parameters<Names['follow']>[1],
    seen = new Set<string>(),
  ): Target[] {
    const { paths, certain } = roots.find(file, specifier);
    const targets = paths.flatMap((module): Target[] =>
      roots.exists(module) || module === '.'
        ? inModule(module, path, seen)
        : [{ kind: 'missing', path: module }],
    );
    if (certain) return targets;
    // A module inside a package is not importable by its own name, so it is no more than a library's namesake.
    const isTopLevel = (module: ModulePath) => {
      const root = posix.join(module, '../'.repeat(specifier.split('.').length), '.');
      return roots.exists(module) && !roots.fileOf(root)?.endsWith('__init__.py');
    };
    const hasAnswer = targets.some(
      (target) =>
        target.kind === 'unit' || (target.kind === 'module' && target.isWhole && roots.fileOf(target.path)),
    );
    const isProvided = hasAnswer && paths.some(isTopLevel);
    return [...targets, { kind: 'external', name: [specifier, ...path].join('.'), isProvided } as const];
  }

  return {
    unitsOf,
    follow,
    isMentioned: (file, name) => mentionsIn(file).has(name),
    resolve(file, dotted, imports) {
      const targets = inFile(file, dotted.split('.'), new Set(), imports);
      const isBound =
        unitsOf(file).has(dotted.split('.')[0]!) ||
        importsIn(file).some(({ alias }) => alias === dotted.split('.')[0]);
      return isBound ? targets : [...targets, { kind: 'external', name: `builtins.${dotted}` }];
    },
    boundIn(start) {
      const files = new Set([start]);
      for (const file of files) for (const module of starred(file)) files.add(roots.fileOf(module) ?? file);
      const names = [...files].flatMap((file) => [
        ...unitsOf(file).keys(),
        ...importsIn(file).map(({ alias }) => alias),
      ]);
      return [...new Set(names)].filter((name) => /^[^.*]+$/.test(name)).sort();
    },
  };
}
