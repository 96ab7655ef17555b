"""Questions about the code, and about the entries that bear on it."""

from dataclasses import dataclass, field

from brain.api._project import Paths, Project
from brain.code.checks import Violation as Violation
from brain.code.edges import Edge as Edge, Edges
from brain.code.graph import Definition as Definition, Graph
from brain.code.languages import language_of
from brain.code.navigation import Mention as Mention, definitions, files_in, mentions, source_of
from brain.git import absent
from brain.model.errors import BrainError, UsageError
from brain.model.words import phrase
from brain.recall import context, impact as _impact, preflight as _preflight, topic as _topic
from brain.recall.context import Compiled as Compiled
from brain.recall.impact import Impact as Impact
from brain.recall.preflight import Preflight as Preflight
from brain.recall.topic import Topic as Topic


@dataclass(frozen=True)
class Code:
    symbols: list[Definition] = field(default_factory=list)  # those that were found, or asked about
    edges: list[Edge] = field(default_factory=list)
    source: str = ""  # of the first symbol
    mentions: list[Mention] = field(default_factory=list)  # the lines that have a name which no symbol has


@dataclass(frozen=True)
class Dependencies:
    path: str
    needs: list[str]
    needed_by: list[str]


def code_search(project: Project, query: str, *, limit: int = 20) -> Code:
    """The symbols whose names have these words; or if there are none, the lines that have this name."""
    if limit < 1:
        raise UsageError("The limit must be 1 or more.")
    with Graph(project.places) as graph:
        found = graph.search(query, limit)
    return Code(found) if found else Code(mentions=mentions(project.places, query.strip(), limit))


def code_symbol(project: Project, name: str) -> Code:
    """Find a symbol's definitions, by `close`, `Pool.close` or `src/pool.py::Pool.close`, or all those in a file."""
    project, name = _about(project, name)
    with Graph(project.places) as graph:
        if language_of(name) and project.places.repo.path(path := project.relative(name)).is_file():
            return Code(graph.in_file(path))
        found = definitions(graph, name)
        return Code(found, source=source_of(project.places, found[0]))


def code_callers(project: Project, name: str) -> Code:
    """What calls a symbol. The calls that were matched by name alone come last."""
    project, name = _about(project, name)
    with Graph(project.places) as graph:
        found, edges = definitions(graph, name), Edges(graph)
        # A call that was matched only by name is listed once, whichever namesake it means.
        once = {(e.path, e.line, e.by_name or e.callee.name): e for symbol in found for e in edges.callers(symbol)}
        return Code(found, sorted(once.values(), key=lambda edge: edge.by_name))


def code_callees(project: Project, name: str) -> Code:
    """What a symbol calls, among the symbols that the repository defines."""
    project, name = _about(project, name)
    with Graph(project.places) as graph:
        found, edges = definitions(graph, name), Edges(graph)
        return Code(found, [edge for symbol in found for edge in edges.callees(symbol)])


def code_deps(project: Project, path: str) -> Dependencies:
    """The repository's files that a file or folder imports, and those that import it."""
    project, path = _about(project, path)
    wanted = project.relative(path)
    with Graph(project.places) as graph:
        files = files_in(graph, wanted)
        if not files:
            absent.require_on_disk(project.places.repo, wanted)
            if not project.places.repo.path(wanted).exists():
                raise BrainError(f"{wanted} does not exist.")
            raise BrainError(f"{wanted} has no code in a language that brain reads.")
        needs = sorted({one for file in files for one in graph.needs(file)} - set(files))
        return Dependencies(wanted, needs, graph.needed_by(files))


def impact(project: Project, target: str) -> Impact:
    """The code that depends on a symbol, a path, a commit or a range, and the entries that govern it."""
    project, target = _about(project, target)
    return _impact.impact(project.places, target)


def preflight(project: Project, paths: Paths = (), *, intent: str = "") -> Preflight:
    """What to know before changing these paths or carrying out an intent, and how risky that is."""
    project, paths = project.holding(paths)
    wanted = project.relatives(paths)
    if not wanted and not intent.strip():
        raise UsageError("Name the paths that you will change, or say what you intend.")
    return _preflight.preflight(project.places, wanted, intent)


def topic(project: Project, name: str) -> Topic:
    """What the glossary, the guide, the other entries and the code say about a concept, under any of its names."""
    if not phrase(name).strip():
        raise UsageError("Name a concept.")
    return _topic.topic(project.places, name)


def compile_context(project: Project, target: str, *, budget: int | None = None) -> Compiled:
    """Gather the guide, the entries and the code for a symbol or a task, within a budget of tokens."""
    if not target.strip():
        raise UsageError("Name a symbol or a task.")
    project, target = _about(project, target)
    return context.compile_context(project.places, target, budget=budget)


def _about(project: Project, target: str) -> tuple[Project, str]:
    """If the target is a path or `path::symbol` in another worktree, that worktree and the target's name there."""
    path, separator, symbol = target.partition("::")
    project, [path] = project.holding([path])
    return project, path + separator + symbol
