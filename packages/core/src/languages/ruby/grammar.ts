import type { Grammar } from '../tree-sitter/grammar';

const query = String.raw`
((call !receiver method: (_) @_name arguments: (argument_list (string . (string_content) .) .)) @import
  (#any-of? @_name "require" "require_relative" "load" "autoload"))
[(class name: (_) @name) (module name: (_) @name)] @class
[(class name: (_) @ignore) (module name: (_) @ignore)]
[(method name: (_) @name @ignore) (singleton_method name: (_) @name @ignore)] @function @scope
(assignment left: (constant) @name right: (_) @value) @variable
(assignment left: (instance_variable) @field right: (_) @value)
(operator_assignment left: (instance_variable) @field right: (_) @value)
(call !receiver method: (_) @_name arguments: (argument_list (simple_symbol) @field)
  (#any-of? @_name "attr_reader" "attr_accessor"))
(superclass (_) @inherits)
(call !receiver method: (_) @_name arguments: (argument_list [(constant) (scope_resolution)] @inherits)
  (#any-of? @_name "include" "extend" "prepend"))

[(block) (do_block) (lambda)] @scope
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local right: (_) @value)
[(method_parameters (identifier) @local) (block_parameters (identifier) @local) (lambda_parameters (identifier) @local)
 (optional_parameter name: (_) @local) (keyword_parameter name: (_) @local) (splat_parameter name: (_) @local)
 (hash_splat_parameter name: (_) @local) (block_parameter name: (_) @local) (exception_variable (identifier) @local)]
[(left_assignment_list) (destructured_parameter)] @pattern
(for pattern: (_) @pattern value: (in (_) @source))

(identifier) @identifier @bare-call
(constant) @identifier
(self) @self
(instance_variable) @attribute
[(string) (array) (hash) (regex) (integer) (simple_symbol)] @literal
(scope_resolution scope: (_) @object name: (_) @property) @member
(scope_resolution !scope name: (_) @as) @same
(call method: [(identifier) (constant)] @property) @invoke
(call receiver: (_) @object method: [(identifier) (constant)]) @invoke
(parenthesized_statements . (_) @as .) @same
(call !receiver method: (_) @_name arguments: (argument_list . (_) @throw) (#any-of? @_name "raise" "fail"))
`;

export const grammar: Grammar = {
  name: 'ruby',
  query,
  imports(node) {
    const path = node.get('arguments')!.named.at(-1)!.text.slice(1, -1);
    const isRelative = node.get('method')!.text === 'require_relative' && !path.startsWith('.');
    return [{ specifier: isRelative ? `./${path}` : path, path: [], alias: '' }];
  },
  isExported: () => true,
};
