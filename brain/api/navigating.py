"""Questions about the code itself."""

from dataclasses import dataclass, field

from brain.api.project import Project
from brain.code.edges import Edge, Edges
from brain.code.graph import Definition, Graph
from brain.code.languages import language_of
from brain.model.errors import BrainError, UsageError
from brain.model.names import NotFound
from brain.model.paths import covers


@dataclass(frozen=True)
class Code:
    symbols: list[Definition] = field(default_factory=list)  # that were found, or asked about
    edges: list[Edge] = field(default_factory=list)
    source: str = ""  # of the first symbol


@dataclass(frozen=True)
class Dependencies:
    path: str
    needs: list[str]
    needed_by: list[str]


def definitions(graph: Graph, name: str) -> list[Definition]:
    if found := graph.named(name):
        return found
    near = ", ".join(dict.fromkeys(one.name for one in graph.search(name, 5, all_words=False)))
    raise NotFound(
        f"No symbol is called {name!r}.", f"Perhaps {near}." if near else "Try searching the code for a part of it."
    )


def source_of(project: Project, symbol: Definition) -> str:
    lines = project.places.repo.path(symbol.path).read_bytes().decode(errors="replace").split("\n")
    return "\n".join(line.rstrip() for line in lines[symbol.first - 1 : symbol.last])


def code_search(project: Project, query: str, *, limit: int = 20) -> Code:
    """The symbols whose names have these words."""
    if limit < 1:
        raise UsageError("The limit must be 1 or more.")
    with Graph(project.places) as graph:
        return Code(graph.search(query, limit))


def code_symbol(project: Project, name: str) -> Code:
    """A symbol's definitions, by `close`, `Pool.close` or `src/pool.py::Pool.close`; or all of a file's."""
    with Graph(project.places) as graph:
        if language_of(name) and project.places.repo.path(path := project.relative(name)).is_file():
            return Code(graph.in_file(path))
        found = definitions(graph, name)
        return Code(found, source=source_of(project, found[0]))


def code_callers(project: Project, name: str) -> Code:
    """What calls a symbol. The calls that were matched by name alone come last."""
    with Graph(project.places) as graph:
        found, edges = definitions(graph, name), Edges(graph)
        # A call that was matched only by name is listed once, whichever namesake it means.
        once = {(e.path, e.line, e.by_name or e.callee.name): e for symbol in found for e in edges.callers(symbol)}
        return Code(found, sorted(once.values(), key=lambda edge: edge.by_name))


def code_callees(project: Project, name: str) -> Code:
    """Those that the repository defines."""
    with Graph(project.places) as graph:
        found, edges = definitions(graph, name), Edges(graph)
        return Code(found, [edge for symbol in found for edge in edges.callees(symbol)])


def code_deps(project: Project, path: str) -> Dependencies:
    """The repository's files that a file or folder imports, and those that import it."""
    wanted = project.relative(path)
    with Graph(project.places) as graph:
        files = files_in(graph, wanted)
        if not files:
            why = (
                "has no code in a language that brain reads"
                if project.places.repo.path(wanted).exists()
                else "does not exist"
            )
            raise BrainError(f"{wanted} {why}.")
        needs = sorted({one for file in files for one in graph.needs(file)} - set(files))
        return Dependencies(wanted, needs, graph.needed_by(files))


def files_in(graph: Graph, path: str) -> list[str]:
    return [file for file in graph.files() if covers(path, file)]
