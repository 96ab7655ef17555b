"""One file's symbols, calls and imports, as its language's query finds them."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from brain.code.languages import MAX_BYTES, language_of
from brain.code.languages.language import Grammar, Language
from brain.code.syntax import Node, text_of
from brain.model.words import last_part

if TYPE_CHECKING:
    import tree_sitter

_MINIFIED = 400  # bytes in an average line
_MAX_NAME = 200  # characters; anything longer is an expression that stands where a name would
_TYPES = ("class", "type")
_CONTAINERS = ("scope", "namespace")
_USES = ("call", "variable", "import", "reference")  # the captures that define nothing


class Symbol(NamedTuple):
    name: str  # with its containers: `Pool.close`
    kind: str
    first: int  # lines, from 1
    last: int
    start: int  # bytes
    end: int


class Call(NamedTuple):
    caller: str  # empty, outside any symbol
    name: str
    receiver: str  # what stands before the dot
    line: int


class Reference(NamedTuple):
    scope: str  # the full name of the type or namespace in which it stands
    name: str  # as it is written


class Parsed(NamedTuple):
    symbols: list[Symbol]
    calls: list[Call]
    imports: list[str]  # as they are written
    references: list[Reference]
    declared: list[str]  # the full names that another file's references can mean


@cache
def _loaded(grammar: Grammar) -> "tree_sitter.Language":
    import tree_sitter

    return tree_sitter.Language(getattr(import_module(grammar.module), grammar.function)())


@cache
def _query(grammar: Grammar) -> "tree_sitter.Query":
    import tree_sitter

    return tree_sitter.Query(_loaded(grammar), grammar.query)


def syntax_tree(grammar: Grammar, data: bytes) -> Node:
    import tree_sitter

    return tree_sitter.Parser(_loaded(grammar)).parse(data).root_node


def _tree_without(grammar: Grammar, data: bytes, skipped: Iterable[range]) -> Node:
    """The tree of a file less some whole lines. Its nodes have their places in the whole file."""
    import tree_sitter

    kept, start, row = [], 0, 0
    for gap in [*skipped, range(len(data), len(data))]:
        last_row = row + data.count(b"\n", start, gap.start)
        if gap.start > start:
            column = gap.start - data.rfind(b"\n", 0, gap.start) - 1
            kept.append(tree_sitter.Range((row, 0), (last_row, column), start, gap.start))
        start, row = gap.stop, last_row + data.count(b"\n", gap.start, gap.stop)
    return tree_sitter.Parser(_loaded(grammar), included_ranges=kept).parse(data).root_node


def parse(path: str, data: bytes, *, only_symbols: bool = False) -> Parsed | None:
    """None for a file that we don't read: of another language, too large, or minified."""
    if not (language := _language_to_read(path, data)):
        return None
    grammar, misleading = language.grammar_for(path), list(language.misleading(data))
    tree = _tree_without(grammar, data, misleading) if misleading else syntax_tree(grammar, data)
    return _read(language, path, data, tree, _USES if only_symbols else ())


@lru_cache(maxsize=4)
def symbols(path: str, data: bytes) -> list[Symbol]:
    """A file's symbols. It is parsed once, however many ask in a row, so don't change the result."""
    parsed = parse(path, data, only_symbols=True)
    return parsed.symbols if parsed else []


@lru_cache(maxsize=4)
def symbols_called(path: str, data: bytes, names: frozenset[str]) -> list[Symbol]:
    """At least those of `symbols` whose last part is one of these names. Most of a long file is not parsed for that."""
    language = _language_to_read(path, data)
    if not language or not (skipped := list(language.skippable(data, names))):
        return symbols(path, data)
    tree = _tree_without(language.grammar_for(path), data, skipped)
    if tree.has_error:  # it may come of a bad cut
        return symbols(path, data)
    return [one for one in _read(language, path, data, tree, _USES).symbols if last_part(one.name) in names]


def _language_to_read(path: str, data: bytes) -> Language | None:
    is_readable = len(data) <= min(MAX_BYTES, _MINIFIED * (data.count(b"\n") + 20))
    return language_of(path) if is_readable else None


def _read(language: Language, path: str, data: bytes, tree: Node, unwanted: tuple[str, ...]) -> Parsed:
    reader = _Reader(language, data)
    for kind, node in _captures(language.grammar_for(path), tree, unwanted):
        reader.take(kind, node)
    return reader.result()


def _captures(grammar: Grammar, tree: Node, unwanted: tuple[str, ...]) -> list[tuple[str, Node]]:
    """In the order of the file, each node before those inside it."""
    import tree_sitter

    captured = tree_sitter.QueryCursor(_query(grammar)).captures(tree)
    found = [
        (kind, node)
        for kind, nodes in captured.items()
        if not kind.startswith("_") and kind not in unwanted
        for node in nodes
    ]
    return sorted(found, key=lambda capture: (capture[1].start_byte, -capture[1].end_byte, capture[0]))


class _Reader:
    """Takes a file's captures in order, and keeps track of the definitions that each one lies in."""

    def __init__(self, language: Language, data: bytes) -> None:
        self._language = language
        self._data = data
        self._parsed = Parsed([], [], [], [], [])
        self._around: list[Symbol] = []  # outermost first
        self._variables: set[tuple[str, str]] = set()  # each with the symbol that it is local to

    def take(self, kind: str, node: Node) -> None:
        while self._around and self._around[-1].end <= node.start_byte:
            self._around.pop()
        if kind == "call":
            if callee := self._language.callee_of(self._data, node):
                self._parsed.calls.append(Call(self._caller(), callee.name, callee.receiver, node.start_point[0] + 1))
        elif kind == "variable":
            self._variables.add((self._caller(), text_of(self._data, node)))
        elif kind == "import":
            self._parsed.imports.append(" ".join(text_of(self._data, node).split()))
        elif kind == "reference":
            scope = next((one.name for one in reversed(self._around) if one.kind in _TYPES + _CONTAINERS), "")
            self._parsed.references.append(Reference(scope, text_of(self._data, node)))
        else:
            self._define(kind, node)

    def result(self) -> Parsed:
        calls = [one for one in self._parsed.calls if one.receiver or (one.caller, one.name) not in self._variables]
        return self._parsed._replace(calls=calls)

    def _caller(self) -> str:
        if not self._around or self._around[-1].kind == "namespace":
            return ""
        return self._around[-1].name

    def _define(self, kind: str, node: Node) -> None:
        end = node.end_byte
        if kind == "namespace" and not node.child_by_field_name("body"):
            self._around.clear()
            end = len(self._data)
        name = self._language.name_of(self._data, node)
        outer = self._around[-1].name if self._around else ""
        repeated = kind == "type" and name == outer  # `typedef struct pool {...} pool` is one type
        if not name or len(name) >= _MAX_NAME or repeated:
            return
        whole = node.parent if node.parent and node.parent.type in self._language.wrapper_nodes else node
        last_row, last_column = node.end_point
        last = last_row + 1 if last_column else last_row  # some nodes take in the newline after them
        symbol = Symbol(
            f"{outer}.{name}" if outer else name, kind, whole.start_point[0] + 1, last, whole.start_byte, end
        )
        if kind not in _CONTAINERS:
            self._parsed.symbols.append(symbol)
            if self._language.has_full_names and (kind in _TYPES or not self._caller()):
                self._parsed.declared.append(symbol.name)
        self._around.append(symbol)
