import { type Definition, type Import, ownerOf, type Path, type SourceFacts } from './facts';
import type { Address, ImportRules } from './import-rules';

/** Where a path is written. */
export interface Site {
  readonly file: string;
  readonly scope: string;
}

export type Declared = Definition & { readonly file: string };

/** The declarations of one language, by address. */
export interface SymbolTable {
  readonly symbols: ReadonlyMap<Address, readonly Declared[]>;
  readonly fields: ReadonlyMap<Address, readonly (Site & { readonly path: Path })[]>;
  readonly bases: ReadonlyMap<Address, readonly (Site & { readonly path: Path })[]>;
  /** By the address of the scope that holds them. */
  readonly imports: ReadonlyMap<Address, readonly (Import & Site)[]>;
  /** The files of each namespace. One that only holds other namespaces has none. */
  readonly namespaces: ReadonlyMap<Address, readonly string[]>;
  /** Modules that are written inside a file. */
  readonly modules: ReadonlySet<Address>;
  /** Blocks that add members to a type, which may be declared elsewhere. */
  readonly extensions: readonly Site[];
  addressOf(site: Site): Address;
}

export function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const known = map.get(key);
  if (known) known.push(value);
  else map.set(key, [value]);
}

export function buildSymbolTable(files: ReadonlyMap<string, SourceFacts>, rules: ImportRules): SymbolTable {
  const namespaceOf = new Map([...files].map(([file, facts]) => [file, rules.namespaceOf(file, facts)]));
  const addressOf = ({ file, scope }: Site) => `${namespaceOf.get(file)}${scope && '#'}${scope}`;
  const symbols = new Map<Address, Declared[]>();
  const fields = new Map<Address, (Site & { path: Path })[]>();
  const bases = new Map<Address, (Site & { path: Path })[]>();
  const imports = new Map<Address, (Import & Site)[]>();
  const namespaces = new Map<Address, string[]>();
  const modules = new Set<Address>();
  const extensions: Site[] = [];

  for (const [file, facts] of files) {
    const at = (scope: string) => addressOf({ file, scope });
    append(namespaces, at(''), file);
    for (let end = at('').lastIndexOf('/'); end >= 0; end = end && at('').lastIndexOf('/', end - 1)) {
      const outer = at('').slice(0, end);
      if (!namespaces.has(outer)) namespaces.set(outer, []);
      if (end === 0) break;
    }
    for (const definition of facts.definitions) append(symbols, at(definition.name), { ...definition, file });
    for (const { name, scope, type } of facts.fields) append(fields, at(name), { file, scope, path: type });
    for (const found of facts.imports) append(imports, at(found.scope), { ...found, file });
    for (const { name, kind } of facts.blocks) {
      if (kind === 'module') modules.add(at(name));
      else extensions.push({ file, scope: name });
    }
    for (const { relation, scope, path } of facts.references) {
      // A base is looked up outside the class that names it.
      if (relation === 'inherits') append(bases, at(scope), { file, scope: ownerOf(scope), path });
    }
  }
  return { symbols, fields, bases, imports, namespaces, modules, extensions, addressOf };
}
