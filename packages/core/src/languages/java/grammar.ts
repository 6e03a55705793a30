import type { Grammar } from '../tree-sitter/grammar';

const query = String.raw`
(package_declaration [(identifier) (scoped_identifier)] @namespace)
(import_declaration) @import
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @interface
(enum_declaration name: (_) @name) @enum
(method_declaration type: (_) @type name: (_) @name) @function @scope
[(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
 (constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))]
(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @field)))
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @field)))
[(superclass (_) @inherits) (super_interfaces (type_list (_) @inherits)) (extends_interfaces (type_list (_) @inherits))]

; A constructor belongs to its class.
(constructor_declaration name: (_) @ignore) @scope
[(lambda_expression) (block) (enhanced_for_statement) (for_statement) (catch_clause)] @scope
[(object_creation_expression (class_body) @scope) (enum_constant body: (_) @scope)]
[(formal_parameter type: (_) @type name: (_) @local) (resource type: (_) @type name: (_) @local)
 (catch_formal_parameter (catch_type . (_) @type) name: (_) @local)]
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @source)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local) (#not-eq? @type "var"))
(local_variable_declaration declarator: (variable_declarator name: (_) @local value: (_) @value))
(instanceof_expression right: (_) @type name: (_) @local)
[(spread_parameter (variable_declarator name: (_) @local)) (inferred_parameters (identifier) @local)
 (lambda_expression parameters: (identifier) @local)]

[(identifier) (type_identifier)] @identifier
(this) @self
(super) @super
[(string_literal) (class_literal) (array_type)] @literal
[(field_access object: (_) @object field: (_) @property) (scoped_type_identifier . (_) @object (_) @property .)
 (method_reference . (_) @object (identifier) @property .)] @member
(method_invocation name: (_) @property) @invoke
(method_invocation object: (_) @object) @invoke
(object_creation_expression type: (_) @callee) @new
[(generic_type . (_) @as) (parenthesized_expression (_) @as) (cast_expression type: (_) @as)] @same
[(type_identifier) (scoped_type_identifier)] @annotation
(throw_statement (_) @throw)
(element_value_pair key: (_) @ignore)
[(annotation name: (_) @label) (marker_annotation name: (_) @label)] @outline.decorator
`;

export const grammar: Grammar = {
  name: 'java',
  query,
  imports(node) {
    const specifier = node.named[0]!.text.replace(/\s/g, '');
    const path = specifier.split('.');
    return [{ specifier, path, alias: node.named.at(-1)!.type === 'asterisk' ? '*' : path.at(-1)! }];
  },
  isExported: (_name, node) => !node.named[0]?.children.some(({ type }) => type === 'private'),
};
