"""Everything that differs between languages. A language's file fills in what the defaults get wrong."""

import posixpath
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from brain.code import syntax
from brain.code.sources import Sources
from brain.code.syntax import Callee, Node


@dataclass(frozen=True)
class Grammar:
    """A tree-sitter grammar, and the query that picks out what we keep. The query's captures are:

    @function, @class, @type, @property   a definition of that kind
    @scope       a container that adds its name to those inside it, but is no symbol itself
    @namespace   the same; one that has no `body` lasts until the next, or to the end of the file
    @call        a call, which `Language.callee_of` reads
    @variable    a local variable, where using one looks just like a call
    @import      an import, whose text `Language.resolve_import` is given
    @reference   a use of a type's name, whose text `Language.resolve_reference` is given

    A capture whose name starts with `_` only serves the query's own conditions.
    """

    suffixes: tuple[str, ...]  # in lower case, with the dot
    module: str  # the Python package that holds the grammar
    query: str
    function: str = "language"  # of that package, which returns the grammar


def _file_or_folder(path: str) -> list[str]:
    folder, name = posixpath.split(path)
    return [posixpath.splitext(name)[0], posixpath.basename(folder)]


@dataclass(frozen=True, eq=False)
class Language:
    """Files can call each other only within one language, so dialects such as C and C++ are grammars of one."""

    grammars: tuple[Grammar, ...]

    # Which of the repository's files an import means, given the importing file and the import's text.
    resolve_import: Callable[[Sources, str, str], list[str]]
    # For a language in which a type has one full name everywhere and can be used without importing its file:
    # which files a name means, given the file and the scope (`App.Pool`) in which it stands, and the name.
    resolve_reference: Callable[[Sources, str, str, str], list[str]] | None = None

    # Reading the syntax tree.
    name_of: Callable[[bytes, Node], str] = syntax.name_of  # a definition's own name; empty to leave it out
    callee_of: Callable[[bytes, Node], Callee | None] = syntax.callee_of
    wrapper_nodes: tuple[str, ...] = ()  # a parent of one of these types is part of the definition
    string_nodes: tuple[str, ...] = ()  # the strings that can span lines
    # The whole lines of a file's bytes, in order, that would mislead the grammar and are kept from it.
    misleading: Callable[[bytes], Iterable[range]] = lambda _data: ()
    # To save time: the stretches of a file's bytes that can be cut out, in order, without any change to the
    # definitions that have these names (without their containers).
    skippable: Callable[[bytes, Collection[str]], Iterable[range]] = lambda _data, _names: ()

    # Regular expressions, without capturing groups, in which `.` matches a newline too. Entries store fingerprints
    # that depend on them, so they must not change once the language is released.
    comments: str = r"//[^\n]*|/\*.*?\*/"
    odd_strings: str = ""  # the strings that are not simply '...' or "..." with backslash escapes

    # Tying a call to a definition.
    self_words: tuple[str, ...] = ("self", "this", "cls", "Self")  # receivers that mean the caller's own class
    implicit_self: bool = False  # `close()` can mean a method
    folder_is_package: bool = False  # the files of a folder see each other without imports
    has_headers: bool = False  # importing `pool.h` gives what `pool.c` defines
    front_files: tuple[str, ...] = ()  # names of files that import things only to pass them on
    module_names: Callable[[str], list[str]] = _file_or_folder  # what stands before the dot in `pool.connect()`

    # Whether methods often exist with no definition that we can see, being made by macros, at run time or by a
    # generator. If so, even a call of a name is taken as a sign that it still exists.
    hidden_definitions: bool = False

    generated: tuple[str, ...] = ()  # endings of files that the graph leaves out
    manifests: tuple[str, ...] = ()  # files at a repository's root that say how it is built

    @property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for grammar in self.grammars for suffix in grammar.suffixes)

    @property
    def has_full_names(self) -> bool:
        """Whether its symbols' names start with their namespace."""
        return self.resolve_reference is not None

    def grammar_for(self, path: str) -> Grammar:
        return next(grammar for grammar in self.grammars if path.lower().endswith(grammar.suffixes))
