import { CALL, type Import, LITERAL, ownerOf, type Path, SELF, SUPER, UNKNOWN } from './facts';
import type { Address, ImportRules } from './import-rules';
import { append, type Site, type SymbolTable } from './symbol-table';

/** A type and its instances are one value. `bases` stands for what a class inherits. */
export type Value =
  | { readonly kind: 'namespace' | 'symbol' | 'field' | 'bases'; readonly address: Address }
  | { readonly kind: 'external' | 'unknown' };

export interface Lookup {
  evaluate(site: Site, path: Path, isCalled?: boolean): Value;
  /** What an import leads to after `length` names of its path. */
  follow(found: Import & Site, length?: number): Value;
}

const EXTERNAL: Value = { kind: 'external' };
const NOT_KNOWN: Value = { kind: 'unknown' };

/** Follows paths by scope, imports, inheritance and declared types. */
export function createLookup(table: SymbolTable, rules: ImportRules): Lookup {
  const extensions = new Map<Address, Address[]>();
  const extended = new Map<Address, Value>();
  const definitionAt = (address: Address) => table.symbols.get(address)?.[0];
  const isType = (address: Address) => /class|type|enum/.test(definitionAt(address)?.kind ?? '');

  // Imports, bases and types can all be circular.
  const active = new Set<unknown>();
  function guarded<Result>(key: unknown, compute: () => Result): Result | undefined {
    if (active.has(key) || active.size > 200) return undefined;
    active.add(key);
    const result = compute();
    active.delete(key);
    return result;
  }

  function follow(found: Import & Site, length = found.path.length): Value {
    const start = rules.locate(found.file, found);
    const path = found.path.slice(0, length);
    if (start === 'scope') return evaluate(found, path);
    if (start === 'external' || 'file' in start) return EXTERNAL;
    if (!table.namespaces.has(start.namespace)) return EXTERNAL;
    return descend({ kind: 'namespace', address: start.namespace }, path);
  }

  /** `file` is given for a lookup from inside. From outside, only re-exported imports can be seen. */
  function imported(scope: Address, alias: string, name: string, file?: string): Value | undefined {
    for (const found of table.imports.get(scope) ?? []) {
      if (!alias || found.alias !== alias || (found.file !== file && !rules.reExports)) continue;
      const value = guarded(
        alias === '*' ? `${scope} ${found.line} ${found.specifier} ${name}` : found,
        () => {
          const target = guarded(alias === '*' ? found : alias + scope, () => follow(found));
          if (alias !== '*') return target;
          return target && 'address' in target ? memberAt(target.address, name, false) : undefined;
        },
      );
      if (value) return value;
    }
    return undefined;
  }

  function declaredAt(address: Address, name: string, isCalled: boolean): Value | undefined {
    const inner = `${address}${address.includes('#') ? '.' : '#'}${name}`;
    const field: Value | undefined = table.fields.has(inner) ? { kind: 'field', address: inner } : undefined;
    if (table.symbols.has(inner) && (isCalled || !field)) return { kind: 'symbol', address: inner };
    return table.modules.has(inner) ? { kind: 'namespace', address: inner } : field;
  }

  function memberAt(address: Address, name: string, isCalled: boolean, file?: string): Value | undefined {
    const child = `${address}/${name}`;
    const nested = table.namespaces.has(child) && (rules.reExports || !file);
    const declared = declaredAt(address, name, isCalled);
    if (declared && (isCalled || !nested || isType(`${address}#${name}`))) return declared;
    return (
      imported(address, name, name, file) ??
      (nested && !file ? { kind: 'namespace', address: child } : declared) ??
      imported(address, '*', name, file) ??
      inherited(address, name, isCalled)
    );
  }

  function inherited(address: Address, name: string, isCalled: boolean): Value | undefined {
    if (!address.includes('#')) return undefined;
    return guarded(`${address} ${name}`, () => {
      const blocks = extensions.get(address) ?? [];
      for (const block of blocks) {
        const value = declaredAt(block, name, isCalled);
        if (value) return value;
      }
      const bases = [address, ...blocks].flatMap((part) => table.bases.get(part) ?? []);
      let promised: Value | undefined;
      for (const base of rules.lastBaseWins ? bases.reverse() : bases) {
        const value = guarded(base, () => evaluate(base, base.path));
        if (!value || !('address' in value)) continue;
        const member = memberAt(value.address, name, isCalled);
        // An interface's method gives way to any implementation.
        if (member && definitionAt(value.address)?.kind !== 'type') return member;
        promised ??= member;
      }
      return promised;
    });
  }

  /** The type of a variable or a field, or of a function's result. */
  function typeOf(value: Value): Value {
    if (value.kind !== 'symbol' && value.kind !== 'field') return value;
    if (value.kind === 'symbol' && isType(value.address)) return value;
    const sites =
      value.kind === 'field'
        ? table.fields.get(value.address)!
        : table.symbols
            .get(value.address)!
            .map(({ file, name, type }) => ({ file, scope: name, path: type }));
    const types = guarded(value.address, () =>
      sites.map(({ path, ...site }) => (path ? typeOf(evaluate(site, path)) : NOT_KNOWN)),
    );
    return types?.find((type) => 'address' in type) ?? types?.[0] ?? NOT_KNOWN;
  }

  function descend(start: Value, path: Path, isCalled = false): Value {
    let value = start;
    for (const [index, name] of path.entries()) {
      if (name === CALL) {
        const kind = value.kind === 'symbol' ? definitionAt(value.address)!.kind : undefined;
        value = kind && kind !== 'variable' ? typeOf(value) : NOT_KNOWN;
        continue;
      }
      const owner = typeOf(value);
      if (!('address' in owner)) {
        value = owner;
        continue;
      }
      const called = index + 1 < path.length ? path[index + 1] === CALL : isCalled;
      const find = owner.kind === 'bases' ? inherited : memberAt;
      const isMade = name === rules.constructorName && owner.kind === 'symbol';
      const missing =
        owner.kind === 'bases' || !rules.reExports || !table.namespaces.get(owner.address)?.length
          ? EXTERNAL
          : NOT_KNOWN;
      value = isMade
        ? owner
        : (find(owner.address, name, called) ?? (owner.kind === 'symbol' ? NOT_KNOWN : missing));
    }
    return value;
  }

  function enclosingType({ file, scope }: Site): Value {
    for (let name = scope; name; name = ownerOf(name)) {
      const address = table.addressOf({ file, scope: name });
      const value = isType(address) ? ({ kind: 'symbol', address } as const) : extended.get(address);
      if (value) return value;
    }
    return NOT_KNOWN;
  }

  function evaluate(site: Site, path: Path, isCalled = false): Value {
    const [first = UNKNOWN, ...rest] = path;
    if (first === UNKNOWN) return NOT_KNOWN;
    if (first === LITERAL) return descend(EXTERNAL, rest);
    if (first === SELF || first === SUPER) {
      const self = enclosingType(site);
      const bases = first === SUPER && 'address' in self;
      return descend(bases ? { kind: 'bases', address: self.address } : self, rest, isCalled);
    }
    const called = rest.length > 0 ? rest[0] === CALL : isCalled;
    let module: Address | undefined;
    for (let scope = site.scope; ; scope = ownerOf(scope)) {
      const address = table.addressOf({ file: site.file, scope });
      if (!scope || table.modules.has(address)) module ??= address;
      // A file's own imports hide the other files of its namespace.
      const value =
        (rules.reExports && address === module ? undefined : imported(address, first, first, site.file)) ??
        (address === module || rules.implicitMembers
          ? memberAt(address, first, called, site.file)
          : undefined);
      if (value) return descend(value, rest, isCalled);
      if (!scope) break;
    }
    const start = rules.fallback?.(site.file, module!, path);
    if (start) return descend({ kind: 'namespace', address: start.namespace }, start.path, isCalled);
    // A bare call may be of a method that a subclass or a mixin brings.
    return descend(rules.implicitMembers && called && site.scope ? NOT_KNOWN : EXTERNAL, rest);
  }

  for (const { file, scope } of table.extensions) {
    const address = table.addressOf({ file, scope });
    if (isType(address)) continue;
    const type = evaluate({ file, scope: ownerOf(scope) }, scope.split('.').slice(-1));
    extended.set(address, type);
    if (type.kind === 'symbol') append(extensions, type.address, address);
  }
  return { evaluate, follow };
}
