import type { Grammar } from '../tree-sitter/grammar';
import type { Syntax } from '../tree-sitter/syntax';

const query = String.raw`
[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import
(mod_item name: (_) @name body: (_)) @module
(impl_item type: [(type_identifier) @name (generic_type type: (type_identifier) @name)
  (scoped_type_identifier name: (_) @name) (reference_type type: (type_identifier) @name)
  (reference_type type: (generic_type type: (type_identifier) @name)) (primitive_type) @name]) @extension
(impl_item trait: (_) @inherits)
(trait_item bounds: (trait_bounds (_) @inherits))
[(function_item name: (_) @name return_type: (_)? @type)
 (function_signature_item name: (_) @name return_type: (_)? @type)] @function @scope
(macro_definition name: (_) @name) @function
[(struct_item name: (_) @name) (union_item name: (_) @name)] @class
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @variable
(trait_item name: (_) @name) @interface
(type_item name: (_) @name) @interface
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)] @variable
(field_declaration name: (_) @field type: (_) @type)

[(closure_expression) (block) (match_arm) (for_expression) (if_expression)] @scope
(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(let_condition pattern: (tuple_struct_pattern type: (_) @_name . (identifier) @local .) value: (_) @value
  (#any-of? @_name "Some" "Ok"))
[(parameter pattern: (_) @pattern) (let_declaration pattern: (_) @pattern) (let_condition pattern: (_) @pattern)]
(for_expression pattern: (_) @pattern value: (_) @source)
(match_pattern . (_) @pattern)
(closure_parameters (identifier) @local)
(shorthand_field_identifier) @local

[(identifier) (type_identifier) (crate) (super)] @identifier
(scoped_identifier path: (self) @identifier)
(field_expression value: (self) @self)
([(identifier) (type_identifier)] @self (#eq? @self "Self"))
[(string_literal) (primitive_type) (array_type) (array_expression)] @literal
[(field_expression value: (_) @object field: (_) @property) (scoped_identifier path: (_) @object name: (_) @property)
 (scoped_type_identifier path: (_) @object name: (_) @property)] @member
[(call_expression function: (_) @callee) (macro_invocation macro: (_) @callee)] @call
[(generic_function function: (_) @as) (reference_type type: (_) @as) (reference_expression value: (_) @as)
 (try_expression (_) @as) (await_expression (_) @as) (parenthesized_expression (_) @as) (dynamic_type trait: (_) @as)
 (abstract_type trait: (_) @as) (struct_expression name: (_) @as)] @same
((generic_type type: (_) @as) @same (#not-match? @as "^(Result|Option|Box|Rc|Arc)$"))
((generic_type type: (_) @_name type_arguments: (type_arguments . (_) @as)) @same
  (#match? @_name "^(Result|Option|Box|Rc|Arc)$"))
((call_expression function: (field_expression value: (_) @as field: (_) @_name)) @same
  (#any-of? @_name "unwrap" "expect" "clone" "as_ref" "as_mut"))

; A macro's arguments are only tokens.
(token_tree (identifier) @bare-call . (token_tree) @_arguments (#match? @_arguments "^\\("))
(token_tree "." @object . (identifier) @property @invoke . (token_tree))
(token_tree (identifier) @object . "::" . (identifier) @property @invoke . (token_tree))
[(type_identifier) (scoped_type_identifier)] @annotation
(call_expression function: (identifier) @_name arguments: (arguments (_) @throw) (#eq? @_name "Err"))
((macro_invocation macro: (_) @_name) @throw (#any-of? @_name "panic" "bail"))
[(attribute_item) (inner_attribute_item) (lifetime) (visibility_modifier) (macro_rule)] @ignore
`;

const segments = (node: Syntax | undefined) =>
  node?.text.replace(/\s/g, '').split('::').filter(Boolean) ?? [];

function usesOf(node: Syntax, prefix: readonly string[]): ReturnType<Grammar['imports']> {
  if (node.type === 'use_list') return node.named.flatMap((item) => usesOf(item, prefix));
  if (node.type === 'scoped_use_list')
    return usesOf(node.get('list')!, [...prefix, ...segments(node.get('path'))]);
  const own = segments(node.type === 'use_as_clause' ? node.get('path') : node);
  const whole = [...prefix, ...own];
  const isStar = whole.at(-1) === '*';
  const path = isStar || (whole.length > 1 && whole.at(-1) === 'self') ? whole.slice(0, -1) : whole;
  return [
    { specifier: path.join('::'), path, alias: isStar ? '*' : (node.get('alias')?.text ?? path.at(-1)!) },
  ];
}

/** The file that a `#[path]` attribute gives a module. */
function pathAttribute(item: Syntax): string | undefined {
  const before = item.parent!.children.filter(({ start }) => start < item.start);
  const attributes = before.slice(before.findLastIndex(({ type }) => type !== 'attribute_item') + 1);
  return /\bpath\s*=\s*"([^"]*)"/.exec(attributes.map(({ text }) => text).join(''))?.[1];
}

export const grammar: Grammar = {
  name: 'rust',
  query,
  // The grammar takes an inner attribute at the start of a file for a shebang, which ends with its line.
  prepare: (text) => text.replace(/^#!\[/gm, '# ['),
  imports(node) {
    if (node.type === 'use_declaration') return usesOf(node.get('argument')!, []);
    const name = node.get('name')!.text;
    // An empty path marks a module's declaration.
    if (node.type === 'mod_item')
      return [{ specifier: `./${pathAttribute(node) ?? name}`, path: [], alias: name }];
    return [{ specifier: name, path: [name], alias: node.get('alias')?.text ?? '' }];
  },
  isExported: (_name, node) => node.children[0]?.type === 'visibility_modifier',
};
