import type { Captures } from './captures';
import { CALL, LITERAL, type Path, SELF, SUPER, UNKNOWN } from './facts';
import type { Grammar } from './grammar';
import type { Syntax } from './syntax';

/** Longer chains hardly ever resolve, and a long fluent chain would make the facts quadratic. */
const LONGEST_PATH = 16;

interface Binding {
  /** Where it takes effect. */
  readonly from: number;
  readonly origin: Syntax | undefined;
}

export interface Expressions {
  pathOf(node: Syntax): Path;
  isLocal(identifier: Syntax): boolean;
  /** Whether the identifier is where a local is declared. */
  isBinding(identifier: Syntax): boolean;
}

/** Binds locals to their scopes, and reads expressions as paths. `nested` are the definitions inside functions. */
export function readExpressions(
  grammar: Grammar,
  captured: Captures,
  nested: readonly Syntax[],
): Expressions {
  const scopes = new Map<Syntax, Map<string, Binding[]>>();
  const declared = new Set<Syntax>();
  const scopeOf = (node: Syntax) => node.closest((outer) => captured('scope').has(outer) || !outer.parent);
  const bind = (name: Syntax, origin?: Syntax, scope = scopeOf(name)) => {
    // At the top of a file, what is not a definition is a local too, such as a loop's variable.
    if (!scope || declared.has(name) || (!scope.parent && captured('name').has(name))) return;
    declared.add(name);
    const names = scopes.get(scope) ?? scopes.set(scope, new Map()).get(scope)!;
    const bindings = names.get(name.text) ?? names.set(name.text, []).get(name.text)!;
    bindings.push({ from: Math.max(name.end, origin?.end ?? 0), origin });
    bindings.sort((a, b) => a.from - b.from);
  };
  for (const [name, { type, value }] of captured('local')) bind(name, type ?? value);
  for (const name of nested) bind(name, undefined, name.parent && scopeOf(name.parent));
  for (const pattern of captured('pattern').keys()) {
    pattern.walk((node) => {
      if (captured('member').has(node) || node.field === 'type' || node.field === 'subscript') return false;
      if (captured('identifier').has(node) && node.field !== 'value' && !/^\p{Lu}/u.test(node.text))
        bind(node);
      return true;
    });
  }
  for (const name of captured('global').keys()) scopes.get(scopeOf(name) ?? name)?.delete(name.text);

  const bindingOf = (identifier: Syntax): Binding | undefined => {
    for (let scope = scopeOf(identifier); scope; scope = scopeOf(scope)) {
      const bindings = scopes.get(scope)?.get(identifier.text);
      const latest = bindings?.findLast((binding) => binding.from <= identifier.start);
      if (latest) return latest;
      if (bindings && grammar.hoistsLocals) return { from: 0, origin: undefined };
    }
    return undefined;
  };

  const read = (node: Syntax): Path => {
    if (captured('self').has(node)) return [SELF];
    if (captured('super').has(node)) return [SUPER];
    if (captured('literal').has(node)) return [LITERAL];
    if (captured('attribute').has(node)) return [SELF, node.text];
    const same = captured('same').get(node)?.as ?? captured('new').get(node)?.callee;
    if (same) return pathOf(same);
    const callee = captured('call').get(node)?.callee;
    if (callee) return [...pathOf(callee), CALL];
    const { object, property } = captured('member').get(node) ?? captured('invoke').get(node) ?? {};
    if (property) {
      const call = captured('invoke').has(node) ? [CALL] : [];
      return [...(object ? pathOf(object) : []), property.text, ...call];
    }
    if (!captured('identifier').has(node)) return [UNKNOWN];
    const binding = bindingOf(node);
    if (binding) return binding.origin ? pathOf(binding.origin) : [UNKNOWN];
    if (captured('sigil').has(node)) return [UNKNOWN];
    return captured('bare-call').has(node) ? [node.text, CALL] : node.text.split('\\');
  };

  const paths = new Map<Syntax, Path>();
  const pathOf = (node: Syntax): Path => {
    if (!paths.has(node)) {
      paths.set(node, [UNKNOWN]);
      const path = read(node);
      paths.set(node, path.length > LONGEST_PATH ? [UNKNOWN, ...path.slice(-2)] : path);
    }
    return paths.get(node)!;
  };

  return {
    pathOf,
    isLocal: (node) => bindingOf(node) !== undefined,
    isBinding: (node) => declared.has(node),
  };
}
