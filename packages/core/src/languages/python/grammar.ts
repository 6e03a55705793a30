import { BREAKAGE_MESSAGE } from '../../model/breakage';
import type { Grammar } from '../tree-sitter/grammar';
import { importsOf } from './imports';

const query = String.raw`
(function_definition name: (_) @name return_type: (_)? @type) @function @scope
(class_definition name: (_) @name) @class
(decorated_definition definition: (function_definition name: (_) @name)) @function
(decorated_definition definition: (class_definition name: (_) @name)) @class
(assignment left: (identifier) @name @local type: (_)? @type right: (_)? @value) @variable
(class_definition body: (block (expression_statement
  (assignment left: (identifier) @field type: (_)? @type right: (_)? @value))))
(assignment left: (attribute object: (identifier) @_self attribute: (_) @field) type: (_)? @type right: (_)? @value
  (#eq? @_self "self"))
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @inherits))

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(typed_parameter (identifier) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(default_parameter name: (_) @local)
(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
[(list_splat_pattern) (dictionary_splat_pattern)] @pattern
(named_expression name: (_) @local value: (_) @value)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
(as_pattern . (_) @source alias: (as_pattern_target (tuple) @pattern))
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @pattern right: (_) @source)
(for_statement left: (_) @pattern right: (_) @source)
(for_in_clause left: (_) @pattern)
(global_statement (identifier) @global)

(identifier) @identifier
((identifier) @self (#any-of? @self "self" "cls"))
((call function: (identifier) @_name) @super (#eq? @_name "super"))
[(string) (list) (dictionary) (set) (tuple) (integer) (list_comprehension) (dictionary_comprehension)] @literal
(attribute object: (_) @object attribute: (_) @property) @member
(call function: (_) @callee) @call
[(type (_) @as) (await (_) @as) (parenthesized_expression (_) @as) (union_type . (_) @as)] @same
(type (binary_operator left: (_) @as) @same)
(generic_type . (identifier) @as (#not-eq? @as "Optional")) @same
(generic_type . (identifier) @_name (type_parameter (_) @as) (#eq? @_name "Optional")) @same
(class_definition superclasses: (argument_list (subscript value: (_) @as) @same))
(type) @annotation
(raise_statement . (_) @throw)
(keyword_argument name: (_) @ignore)
[(future_import_statement) (global_statement) (nonlocal_statement)] @ignore

([(if_statement condition: (_) @_flag consequence: (_) @erased) (elif_clause condition: (_) @_flag consequence: (_) @erased)]
  (#match? @_flag "^[(]?((\\w+\\.)?TYPE_CHECKING|False)[)]?$"))
((if_statement condition: (_) @_flag alternative: (_) @erased) (#match? @_flag "^not\\s+(\\w+\\.)?TYPE_CHECKING$"))
((if_statement condition: (_) @_flag consequence: (_) @deferred)
  (#match? @_flag "^[(]?(__name__\\s*==\\s*.__main__.|.__main__.\\s*==\\s*__name__)[)]?$"))
[(import_statement) (import_from_statement)] @import
((call function: (_) @_name arguments: (argument_list . (string))) @import
  (#match? @_name "^((importlib\\.)?import_module|__import__)$"))
((call function: (_) @_name arguments: (argument_list . [(string (string_content) @label) (identifier) @label]))
  @outline.dynamic-import (#match? @_name "^((importlib\\.)?import_module|__import__)$"))

(decorator (_) @label) @outline.decorator
((decorator (call function: (attribute attribute: (_) @verb)
  arguments: (argument_list . (string (string_content) @label)))) @outline.route
  (#any-of? @verb "get" "post" "put" "patch" "delete" "head" "options" "route" "websocket") (#match? @label "^/"))
((class_definition name: (_) @label superclasses: (argument_list (_) @_base)) @outline.model
  (#match? @_base "(^|\\.)(Base|BaseModel|Model|SQLModel|Schema|TypedDict|NamedTuple|Document)$"))
((decorated_definition (decorator) @_name definition: (class_definition name: (_) @label)) @outline.model
  (#match? @_name "^@(\\w+\\.)*(dataclass|define|frozen)\\b"))
((if_statement condition: (_) @label) @outline.main-guard (#match? @label "^__name__\\s*==\\s*.__main__.$"))
`;

export const grammar: Grammar = {
  name: 'python',
  query,
  hoistsLocals: true,
  imports: importsOf,
  breakage({ children: [before] }) {
    const separator = before?.margin.trim() ? '; ' : `\n${before?.margin}`;
    return before && { before, text: `raise RuntimeError("${BREAKAGE_MESSAGE}")${separator}` };
  },
  isExported: (name) => !name.startsWith('_') || name.endsWith('__'),
};
