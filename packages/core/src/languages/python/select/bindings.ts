import { append } from '../../tree-sitter/symbol-table';
import type { Syntax } from '../../tree-sitter/syntax';
import { importsOf } from '../imports';

/** Where a name gets its value. `item` is a loop over `node`. A name that is bound twice is `unknown`. */
export type Binding =
  | { readonly kind: 'value' | 'item'; readonly node: Syntax }
  | { readonly kind: 'parameter' | 'import' | 'unknown' };

const UNKNOWN: Binding = { kind: 'unknown' };
const tables = new WeakMap<Syntax, ReadonlyMap<string, readonly Binding[]>>();
const isScope = ({ type }: Syntax) => /^(function_definition|lambda|module)$/.test(type);

export function bindingOf(identifier: Syntax): Binding {
  for (let scope = identifier.closest(isScope); scope; scope = scope.closest(isScope)) {
    const bindings = tableOf(scope).get(identifier.text) ?? [];
    const [first] = bindings;
    if (!first) continue;
    return bindings.length === 1 || bindings.every(({ kind }) => kind === 'import') ? first : UNKNOWN;
  }
  return UNKNOWN;
}

function tableOf(scope: Syntax): ReadonlyMap<string, readonly Binding[]> {
  const known = tables.get(scope);
  if (known) return known;
  const table = new Map<string, Binding[]>();
  const bind = (target: Syntax | undefined, binding: Binding) => {
    if (target?.type === 'identifier') return append(table, target.text, binding);
    if (!target || /^(attribute|subscript)$/.test(target.type)) return;
    target.walk((node) => void (node.type === 'identifier' && append(table, node.text, UNKNOWN)));
  };
  const from = (kind: 'value' | 'item', node: Syntax | undefined): Binding =>
    node ? { kind, node } : UNKNOWN;

  for (const name of parametersOf(scope)) append(table, name, { kind: 'parameter' });
  scope.walk((node) => {
    // An inner function can assign to the names of this scope only after one of these statements.
    if (/^(global|nonlocal)_statement$/.test(node.type)) return bind(node, UNKNOWN);
    if (node.closest(isScope) !== scope) return;
    if (node.type === 'assignment') bind(node.get('left'), from('value', node.get('right')));
    else if (node.type === 'named_expression') bind(node.get('name'), from('value', node.get('value')));
    else if (/^for_(statement|in_clause)$/.test(node.type))
      bind(node.get('left'), from('item', node.get('right')));
    else if (node.type === 'as_pattern') bind(node.get('alias')?.named[0], from('value', node.named[0]));
    else if (node.type === 'augmented_assignment') bind(node.get('left'), UNKNOWN);
    else if (node.type === 'case_pattern') bind(node, UNKNOWN);
    else if (/^import_(from_)?statement$/.test(node.type))
      for (const { alias } of importsOf(node)) append(table, alias, { kind: 'import' });
  });
  tables.set(scope, table);
  return table;
}

export function parametersOf(definition: Syntax): string[] {
  return (definition.get('parameters')?.named ?? []).flatMap((parameter) => {
    let name = parameter;
    while (name.named[0]) name = name.named[0];
    return name.type === 'identifier' ? [name.text] : [];
  });
}
