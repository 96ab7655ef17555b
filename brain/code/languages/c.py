"""C and C++, which share headers and call each other."""

import posixpath
import re
from itertools import pairwise

from brain.code.languages.language import Grammar, Language
from brain.code.sources import Sources
from brain.code.syntax import Node, dotted, text_of

_QUERY = """
[(function_definition) (preproc_function_def)] @function
[(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_)) (type_definition)] @type
(preproc_include path: (_) @import)
(call_expression function: (_) @call)
"""
_CLASSES = "(class_specifier body: (_)) @class (new_expression type: (_) @call)"
_CONDITIONAL = re.compile(rb"(?m)^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*\n?")  # with its continued lines


def _name_of(data: bytes, definition: Node) -> str:
    """In `char **name(void)` the name lies inside a declarator for each pointer and for the parameters."""
    named = definition.child_by_field_name("name") or definition.child_by_field_name("declarator")
    while named and named.type.endswith("_declarator"):
        named = named.child_by_field_name("declarator") or next(iter(named.named_children), None)
    return dotted(text_of(data, named))


def _rival_braces(data: bytes) -> list[range]:
    """Where `#if` and `#else` each open or close the same brace, all but the code of the first branch.

    The grammar would count the brace twice, and lose the function or take all later ones to be inside it.
    """
    found: list[range] = []
    unclosed: list[list[re.Match[bytes]]] = []  # the directives so far of each conditional
    for directive in _CONDITIONAL.finditer(data):
        if directive[1] == b"if":
            unclosed.append([])
        if not unclosed:
            continue
        unclosed[-1].append(directive)
        if directive[1] != b"endif":
            continue
        first, *rest = unclosed.pop()
        branches = [data[above.end() : below.start()] for above, below in pairwise([first, *rest])]
        if len(branches) > 1 and all(branch.count(b"{") != branch.count(b"}") for branch in branches):
            others = range(rest[0].start(), directive.end())
            found = [one for one in found if one.start not in others]
            found += [range(*first.span()), others]
    return sorted(found, key=lambda one: one.start)


def _resolve_import(sources: Sources, importer: str, text: str) -> list[str]:
    name = text.strip('"<>')
    if beside := sources.first([posixpath.join(posixpath.dirname(importer), name)]):
        return beside
    if text.startswith('"') or "/" in name:
        return sources.nearest(importer, name)
    return []  # `<time.h>` is the system's, even if some folder has a file of that name


LANGUAGE = Language(
    grammars=(
        Grammar((".c",), "tree_sitter_c", _QUERY),
        # A .h file may be either, and the grammar of C++ reads both.
        Grammar((".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"), "tree_sitter_cpp", _QUERY + _CLASSES),
    ),
    resolve_import=_resolve_import,
    name_of=_name_of,
    misleading=_rival_braces,
    string_nodes=("string_literal", "raw_string_literal"),
    implicit_self=True,
    has_headers=True,
    manifests=("CMakeLists.txt", "Makefile"),
)
