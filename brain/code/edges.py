"""Who calls what. Without types, a call is tied to a definition by scope and imports, or else only by its name."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from brain.code.graph import Definition, Graph
from brain.code.languages import language_of
from brain.model.words import last_part

_SELF = ("self", "this", "cls", "Self")
_FRONT = re.compile(r"(?:^|/)(?:__init__\.py|index\.[jt]sx?|mod\.rs|lib\.rs)$")
_MAX_NAMESAKES = 3  # with more, a guess at what a call means is no help


@dataclass(frozen=True)
class Edge:
    caller: str  # empty, at the top of a file
    path: str
    line: int
    callee: Definition
    by_name: bool  # nothing but the name ties the two


def surest(edges: Iterable[Edge]) -> list[Edge]:
    """One for each caller, a guess only where it has no other. The guesses come last."""
    once = {(edge.path, edge.caller): edge for edge in sorted(edges, key=lambda edge: -edge.by_name)}
    return sorted(once.values(), key=lambda edge: (edge.by_name, edge.path, edge.line))


class Edges:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._needs = cache(self._imported)
        self._named = cache(graph.named)

    def _imported(self, path: str) -> set[str]:
        """With what a package's front file imports, as it often does so only to pass it on."""
        direct = self.graph.needs(path)
        return {*direct, *(one for front in direct if _FRONT.search(front) for one in self.graph.needs(front))}

    def _is_local(self, one: Definition) -> bool:
        """Whether it is defined straight inside a function, where nothing else can call it."""
        owner = one.name.rpartition(".")[0]
        return bool(owner) and any(
            o.kind == "function" and (o.path, o.name) == (one.path, owner) for o in self._named(owner)
        )

    def callers(self, target: Definition) -> list[Edge]:
        query = "SELECT caller, path, line, name, receiver FROM calls JOIN files ON id = file WHERE name = ?"
        found = [edge for row in self.graph.rows(query, last_part(target.name)) for edge in self._edges(*row)]
        return surest(edge for edge in found if edge.callee == target)

    def callees(self, source: Definition) -> list[Edge]:
        query = """SELECT caller, path, line, name, receiver FROM calls JOIN files ON id = file
                   WHERE path = ? AND line BETWEEN ? AND ? ORDER BY line"""
        found = [self._edges(*row) for row in self.graph.rows(query, source.path, source.first, source.last)]
        return list(
            {
                (edge.callee.path, edge.callee.name): edge
                for edges in found
                if len(edges) <= _MAX_NAMESAKES
                for edge in edges
            }.values()
        )

    def _edges(self, caller: str, path: str, line: int, name: str, receiver: str) -> list[Edge]:
        family = getattr(language_of(path), "name", "")
        options = [one for one in self._named(name) if getattr(language_of(one.path), "name", "") == family]
        sure = [one for one in options if self._reaches(caller, path, receiver, one, family)]
        sure = [one for one in sure if one.path == path] or sure
        # A bare call cannot mean another class's method, except where methods are inherited without `self`.
        possible = [one for one in options if receiver or "." not in one.name or family in ("java", "c")]
        possible = [one for one in possible if not self._is_local(one)]
        # `runner.invoke` is more likely `CliRunner`'s; and a name that many have means little without an import.
        hint = receiver.strip("_").lower().replace("_", "")
        possible = [one for one in possible if hint and one.name.rpartition(".")[0].lower().endswith(hint)] or possible
        if len({(one.path, one.name) for one in possible}) > _MAX_NAMESAKES:
            possible = [one for one in possible if one.path == path or one.path in self._needs(path)]
        return [Edge(caller, path, line, one, not sure) for one in sure or possible]

    def _reaches(self, caller: str, path: str, receiver: str, one: Definition, family: str) -> bool:
        owner = one.name.rpartition(".")[0]
        same_file = one.path == path
        package = family in ("go", "java") and posixpath.dirname(one.path) == posixpath.dirname(path)
        stem = posixpath.splitext(one.path)[0]
        header = family == "c" and any(posixpath.splitext(needed)[0] == stem for needed in self._needs(path))
        visible = same_file or package or header or one.path in self._needs(path)
        inside = bool(owner) and f"{caller}.".startswith(f"{owner}.")
        if receiver in _SELF:
            return inside and visible
        if not receiver:
            return visible and (not owner or (inside and (family in ("java", "c") or same_file)))
        module = posixpath.basename(posixpath.dirname(one.path) if family == "go" else stem)
        return visible and receiver in (
            [last_part(owner)] if owner else [module, posixpath.basename(posixpath.dirname(stem))]
        )
