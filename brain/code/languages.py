"""The languages that we parse: each one's grammar, and its query for definitions, calls and imports."""

import posixpath
from typing import NamedTuple

MAX_BYTES = 2_000_000  # of a source file that is read


class Language(NamedTuple):
    name: str
    module: str
    function: str
    query: str  # captures @function, @class, @type, @scope (a container that is no symbol), @call and @import


_SCRIPT = """
[(function_declaration) (generator_function_declaration) (method_definition)] @function
(variable_declarator name: (identifier) value: [(arrow_function) (function_expression)]) @function
(pair key: (property_identifier) value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: (member_expression) right: [(arrow_function) (function_expression)]) @function
(class_declaration) @class
(call_expression function: [(identifier) (member_expression)] @call)
(new_expression constructor: [(identifier) (member_expression)] @call)
(import_statement source: (string) @import)
(export_statement source: (string) @import)
(call_expression function: (identifier) @_f arguments: (arguments . (string) @import) (#eq? @_f "require"))
(call_expression function: (import) arguments: (arguments . (string) @import))
"""
_JSX = "(jsx_opening_element name: (identifier) @call) (jsx_self_closing_element name: (identifier) @call)"
_TYPED = """
(abstract_class_declaration) @class
[(interface_declaration) (type_alias_declaration) (enum_declaration)] @type
(public_field_definition value: (arrow_function)) @function
(internal_module) @scope
"""
_C = """
[(function_definition) (preproc_function_def)] @function
[(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_)) (type_definition)] @type
(preproc_include path: (_) @import)
(call_expression function: (_) @call)
"""
_PYTHON = """
(function_definition) @function
(class_definition) @class
(call function: [(identifier) (attribute)] @call)
[(import_statement) (import_from_statement)] @import
"""
_GO = """
[(function_declaration) (method_declaration)] @function
[(type_spec) (type_alias)] @type
(call_expression function: [(identifier) (selector_expression)] @call)
(import_spec path: (_) @import)
"""
_RUST = """
[(function_item) (function_signature_item) (macro_definition)] @function
[(struct_item) (enum_item) (union_item) (trait_item) (type_item)] @type
[(impl_item) (mod_item body: (_))] @scope
(call_expression function: [(identifier) (field_expression) (scoped_identifier) (generic_function)] @call)
(macro_invocation macro: (_) @call)
[(use_declaration) (mod_item !body)] @import
"""
_JAVA = """
[(method_declaration) (constructor_declaration)] @function
[(class_declaration) (record_declaration) (enum_declaration)] @class
(interface_declaration) @type
(method_invocation) @call
(object_creation_expression type: (_) @call)
(import_declaration) @import
"""
_CPP = Language(
    "c", "tree_sitter_cpp", "language", f"{_C} (class_specifier body: (_)) @class (new_expression type: (_) @call)"
)
_BY_SUFFIX = {
    suffix: language
    for suffixes, language in {
        "py pyi": Language("python", "tree_sitter_python", "language", _PYTHON),
        "js jsx mjs cjs": Language("script", "tree_sitter_javascript", "language", _SCRIPT + _JSX),
        "ts mts cts": Language("script", "tree_sitter_typescript", "language_typescript", _SCRIPT + _TYPED),
        "tsx": Language("script", "tree_sitter_typescript", "language_tsx", _SCRIPT + _TYPED + _JSX),
        "go": Language("go", "tree_sitter_go", "language", _GO),
        "rs": Language("rust", "tree_sitter_rust", "language", _RUST),
        "java": Language("java", "tree_sitter_java", "language", _JAVA),
        "c": Language("c", "tree_sitter_c", "language", _C),
        "h cc cpp cxx hh hpp hxx": _CPP,  # a header may be either, and this grammar reads both
    }.items()
    for suffix in suffixes.split()
}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1][1:].lower())
