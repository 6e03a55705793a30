import type { Grammar } from '../tree-sitter/grammar';

const query = String.raw`
(namespace_definition name: (_) @namespace)
[(namespace_use_declaration) (require_expression) (require_once_expression) (include_expression)
 (include_once_expression)] @import
[(class_declaration name: (_) @name) (trait_declaration name: (_) @name)] @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
[(function_definition name: (_) @name return_type: (_)? @type)
 (method_declaration name: (_) @name return_type: (_)? @type)] @function @scope
[(const_element . (name) @name) (enum_case name: (_) @name)] @variable
(property_declaration type: (_)? @type (property_element (variable_name) @field))
(property_promotion_parameter type: (_)? @type name: (_) @field @local)
[(base_clause (_) @inherits) (class_interface_clause (_) @inherits) (use_declaration [(name) (qualified_name)] @inherits)]

[(anonymous_function_creation_expression) (arrow_function)] @scope
(object_creation_expression (declaration_list) @scope)
(simple_parameter type: (_)? @type name: (_) @local)
(catch_clause type: (type_list . (_) @type) name: (_) @local)
(assignment_expression left: (variable_name) @local right: (_) @value)
(foreach_statement . (_) @source . [(variable_name) (pair)] @pattern)

[(name) (qualified_name)] @identifier
(variable_name) @identifier @sigil
((variable_name) @self (#eq? @self "$this"))
([(relative_scope) (name) (primitive_type)] @self (#any-of? @self "self" "static"))
((relative_scope) @super (#eq? @super "parent"))
[(member_access_expression object: (_) @object name: (name) @property)
 (nullsafe_member_access_expression object: (_) @object name: (name) @property)
 (class_constant_access_expression . (_) @object (name) @property .)] @member
[(member_call_expression object: (_) @object name: (name) @property)
 (nullsafe_member_call_expression object: (_) @object name: (name) @property)
 (scoped_call_expression scope: (_) @object name: (name) @property)] @invoke
(function_call_expression function: (_) @callee) @call
(object_creation_expression [(name) (qualified_name)] @callee) @new
[(named_type (_) @as) (optional_type (_) @as) (union_type . (_) @as) (parenthesized_expression (_) @as)] @same
(named_type) @annotation
(throw_expression (_) @throw)
(argument name: (_) @ignore)
(attribute . (_) @label) @outline.decorator
`;

export const grammar: Grammar = {
  name: 'php',
  query,
  imports(node) {
    if (node.type !== 'namespace_use_declaration') {
      const path = /^\w+[\s(]*(?:__DIR__\s*\.\s*)?['"]([^'"$]+)['"]\)?$/.exec(node.text)?.[1];
      return path ? [{ specifier: `./${path.replace(/^\.?\//, '')}`, path: [], alias: '' }] : [];
    }
    const group = node.named.find(({ type }) => type === 'namespace_use_group');
    const prefix = group ? `${node.named[0]!.text}\\` : '';
    return (group ?? node).named.map(({ named: [name, alias] }) => {
      const path = `${prefix}${name!.text}`.split('\\').filter(Boolean);
      return { specifier: path.join('\\'), path, alias: alias?.named[0]?.text ?? path.at(-1)! };
    });
  },
  isExported: (_name, node) => !node.named.some(({ text }) => text === 'private'),
};
