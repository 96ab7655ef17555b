"""One file's symbols, calls and imports."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from brain.code.languages import MAX_BYTES, Language, language_of

if TYPE_CHECKING:
    import tree_sitter

_MINIFIED = 400  # bytes in an average line
_LAST_NAMES = re.compile(r"(?:([\w$]+|[)\]])\s*(?:\??\.|::|->)\s*)?#?([^\W\d][\w$]*|\$[\w$]*)$")


class Symbol(NamedTuple):
    name: str  # with its containers: `Pool.close`
    kind: str
    first: int
    last: int
    start: int  # in bytes
    end: int


class Call(NamedTuple):
    caller: str  # empty, outside any symbol
    name: str
    receiver: str  # what stands before the dot
    line: int


class Parsed(NamedTuple):
    symbols: list[Symbol]
    calls: list[Call]
    imports: list[str]  # as they are written


@cache
def _tools(language: Language) -> tuple["tree_sitter.Language", "tree_sitter.Query"]:
    import tree_sitter

    grammar = tree_sitter.Language(getattr(import_module(language.module), language.function)())
    return grammar, tree_sitter.Query(grammar, language.query)


def syntax_tree(language: Language, data: bytes) -> "tree_sitter.Node":
    import tree_sitter

    return tree_sitter.Parser(_tools(language)[0]).parse(data).root_node


def parse(path: str, data: bytes) -> Parsed | None:
    """None for a file that we don't read: of another language, too large, or minified."""
    language = language_of(path)
    if not language or len(data) > MAX_BYTES or len(data) > _MINIFIED * (data.count(b"\n") + 20):
        return None
    import tree_sitter

    query = _tools(language)[1]
    captured = tree_sitter.QueryCursor(query).captures(syntax_tree(language, data))
    nodes = [(node.start_byte, -node.end_byte, kind, node) for kind, found in captured.items() for node in found]
    parsed = Parsed([], [], [])
    around: list[Symbol] = []
    for start, minus_end, kind, node in sorted(nodes, key=lambda row: row[:3]):
        while around and around[-1].end <= start:
            around.pop()
        outer = around[-1].name if around else ""
        if kind == "import":
            parsed.imports.append(" ".join(_text(data, node).split()))
        elif kind == "call":
            if called := _called(data, node):
                parsed.calls.append(Call(outer, called[2], called[1] or "", node.start_point[0] + 1))
        elif kind[0] != "_" and (name := _name(data, node)) and not (name == outer and kind == "type"):
            whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
            lines = (whole.start_point[0] + 1, node.end_point[0] + bool(node.end_point[1]))
            around.append(Symbol(f"{outer}.{name}" if outer else name, kind, *lines, whole.start_byte, -minus_end))
            parsed.symbols.extend(around[-1:] if kind != "scope" else [])
    return parsed


def _text(data: bytes, node: "tree_sitter.Node") -> str:
    return data[node.start_byte : min(node.end_byte, node.start_byte + 2000)].decode(errors="replace")


def _without_generics(text: str) -> str:
    while (shorter := re.sub(r"(?:::)?<[^<>]*>", "", text)) != text:
        text = shorter
    return text


def _called(data: bytes, node: "tree_sitter.Node") -> re.Match[str] | None:
    name = node.child_by_field_name("name") if node.type == "method_invocation" else None
    end = (name or node).end_byte
    text = data[max(node.start_byte, end - 120) : end].decode(errors="replace")
    return _LAST_NAMES.search(_without_generics(text) if "<" in text else text)


def _name(data: bytes, node: "tree_sitter.Node") -> str:
    named = next(filter(None, map(node.child_by_field_name, ("name", "key", "left", "declarator"))), None)
    if node.type == "impl_item":
        named = node.child_by_field_name("type")
    while named and named.type.endswith("_declarator"):  # C wraps a name in its pointers and parameters
        named = named.child_by_field_name("declarator") or next(iter(named.named_children), None)
    if not named:
        return ""
    name = re.sub(r"^(?:module\.)?exports\.|^this\.|\.prototype|\s+", "", _text(data, named))
    name = (name if "operator" in name else _without_generics(name)).replace("::", ".").lstrip("&*.")
    if receiver := node.child_by_field_name("receiver"):
        owner = re.search(r"(\w+)(?:\[.*\])?\s*\)$", _text(data, receiver))
        name = f"{owner[1]}.{name}" if owner else name
    return name if len(name) < 200 else ""
