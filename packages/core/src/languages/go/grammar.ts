import { BREAKAGE_MESSAGE } from '../../model/breakage';
import { grammarPath } from '../../model/installation';
import type { Grammar } from '../tree-sitter/grammar';
import { constraintOf, isCustomTag, mayHold } from './constraints';
import { renameNewOfExpressions } from './new-expressions';

const query = String.raw`
(package_clause (package_identifier) @namespace)
(import_spec) @import
(function_declaration name: (_) @name) @function @scope
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (type_identifier) @owner (pointer_type (type_identifier) @owner)
  (generic_type type: (_) @owner) (pointer_type (generic_type type: (_) @owner))])) name: (_) @name) @function @scope
(type_spec type: (interface_type (method_elem name: (_) @name) @function @scope))
(function_declaration name: (_) @name result: (_) @type) @function
(method_declaration name: (_) @name result: (_) @type) @function
(type_spec type: (interface_type (method_elem name: (_) @name result: (_) @type) @function))
(type_spec name: (_) @name type: (struct_type)) @class
((type_spec name: (_) @name type: (_) @_kind) @interface (#not-match? @_kind "^struct"))
(type_alias name: (_) @name type: (_) @inherits) @interface
(var_spec name: (_) @name @local type: (_)? @type value: (_)? @value) @variable
(const_spec name: (_) @name @local type: (_)? @type) @variable
(field_declaration name: (_) @field type: (_) @type)
(field_declaration !name type: (_) @inherits)
(field_declaration !name type: [(type_identifier) @field @type (qualified_type name: (_) @field) @type])
(interface_type (type_elem [(type_identifier) (qualified_type)] @inherits))

[(func_literal) (function_type) (block) (if_statement) (for_statement) (type_switch_statement) (expression_case)] @scope
(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local)
(short_var_declaration left: (expression_list . (identifier) @local) right: (_) @value)
(short_var_declaration left: (_) @pattern)
(range_clause left: (_) @pattern right: (_) @source)
(receive_statement left: (_) @pattern)
(type_switch_statement alias: (_) @pattern)

[(identifier) (type_identifier) (package_identifier)] @identifier
(selector_expression operand: (_) @object field: (_) @property) @member
(qualified_type package: (_) @object name: (_) @property) @member
(call_expression function: (_) @callee) @call
(type_conversion_expression type: (generic_type) @callee) @call
[(pointer_type (_) @as) (generic_type type: (_) @as) (parenthesized_expression (_) @as) (expression_list . (_) @as)
 (unary_expression operand: (_) @as) (composite_literal type: (_) @as) (type_assertion_expression type: (_) @as)
 (parameter_list . (parameter_declaration type: (_) @as))] @same
(call_expression function: (index_expression operand: (_) @as index: (identifier) @_index) @same
  (#match? @_index "^([A-Z]|u?int|float|string|bool|any|byte|rune)"))
[(type_identifier) (qualified_type)] @annotation
(call_expression function: (identifier) @_name arguments: (argument_list (_) @throw) (#eq? @_name "panic"))
((call_expression function: (_) @_name) @throw (#any-of? @_name "errors.New" "fmt.Errorf"))
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)]
  body: (literal_value (keyed_element . (literal_element (identifier) @ignore))))
`;

/** By convention, the last part of the path that is not a version. */
export const conventionalName = (path: string): string => /([^/]*?)([./]v\d+)?$/.exec(path)![1]!;

export const grammar: Grammar = {
  name: 'go',
  file: grammarPath('go'),
  query,
  repair: renameNewOfExpressions,
  isBuilt: (root) => mayHold(constraintOf(root), isCustomTag),
  directives: /^\/\/(go:|export |line |\s*\+build )/,
  imports(node) {
    const specifier = node.get('path')!.text.slice(1, -1);
    const name = node.get('name')?.text ?? conventionalName(specifier);
    return [{ specifier, path: [], alias: name === '.' ? '*' : name === '_' ? '' : name }];
  },
  breakage: ({ children }) => ({ before: children[1]!, text: `if true { panic("${BREAKAGE_MESSAGE}") }; ` }),
  isExported: (name) => /^\p{Lu}/u.test(name),
};
