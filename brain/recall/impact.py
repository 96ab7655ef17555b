"""`brain impact`: the code that depends on something, and the entries that govern it."""

from dataclasses import dataclass

from brain.code.edges import Edge, Edges, surest
from brain.code.graph import Definition, Graph
from brain.code.languages import language_of
from brain.code.navigation import definitions, files_in
from brain.code.whereabouts import answers_to
from brain.git import absent, diffs
from brain.model.entry import Entry
from brain.model.words import last_part
from brain.recall.applying import Applying
from brain.recall.reading import opened
from brain.recall.vetting import Vetter
from brain.store.lookup import Lookup
from brain.store.places import Places

_MAX_SYMBOLS = 200  # callers are looked for only for this many symbols


@dataclass(frozen=True)
class Impact:
    paths: list[str]
    symbols: list[Definition]
    callers: list[Edge]
    dependants: list[str]  # the files that import `paths`
    entries: list[Entry]  # those that govern the target
    nearby: list[Entry]  # those that govern its callers


def governing(lookup: Lookup, vetter: Vetter, paths: list[str], symbols: list[Definition]) -> list[Entry]:
    """Return the entries on these symbols, and then those on these paths."""
    named = lookup.entries(row for symbol in symbols for row in lookup.naming("symbol", last_part(symbol.name)))

    def on_one(entry: Entry) -> bool:
        """Whether the entry names one of the symbols, and not a namesake in another file."""
        files = {anchor.partition("::")[0] for anchor in entry.anchors}
        return any(
            answers_to(s.name, name) and (not files or files & set(vetter.with_former_names([s.path])))
            for s in symbols
            for name in entry.symbols
        )

    applying = Applying(lookup, vetter)
    on_paths = lookup.entries(row for path in paths for row in applying.to(path))
    return list({entry.key: entry for entry in vetter.sound([*filter(on_one, named), *on_paths])}.values())


def _target(places: Places, graph: Graph, target: str) -> tuple[list[str], list[Definition]]:
    """Read the target as a path, else as a commit or range, else as a symbol. Return its paths and symbols."""
    repo = places.repo
    may_be_path = "::" not in target and (".." not in target or "/." in f"/{target}")  # `../a`, but not `a..b`
    if may_be_path and absent.exists(repo, path := places.relative(target)):
        return [path], [symbol for file in files_in(graph, path) for symbol in graph.in_file(file)]
    if ".." in target or (not graph.named(target) and repo.commit_named(target)):
        changes = diffs.difference(repo, target)
        touched = [
            symbol
            for change in changes
            for symbol in graph.in_file(change.path)
            if any(first <= symbol.last and symbol.first <= last for first, last in change.spans)
        ]
        # A class is not all changed because one of its methods is.
        inner = [s for s in touched if not any(o.path == s.path and o.name.startswith(f"{s.name}.") for o in touched)]
        return [change.path for change in changes], inner
    found = definitions(graph, target)
    return list(dict.fromkeys(symbol.path for symbol in found)), found


def _is_sole(graph: Graph, callee: Definition) -> bool:
    """Whether it is the only C function of its name. Any header may declare it, so imports tell nothing."""
    language = language_of(callee.path)
    return bool(language and language.has_headers) and "." not in callee.name and len(graph.named(callee.name)) == 1


def impact(places: Places, target: str) -> Impact:
    with opened(places) as (index, vetter), Graph(places) as graph:
        paths, symbols = _target(places, graph, target)
        files = [file for path in paths for file in files_in(graph, path)]
        edges, lookup = Edges(graph), Lookup(index)
        dependants = graph.needed_by(files)
        found = [edge for symbol in symbols[:_MAX_SYMBOLS] for edge in edges.callers(symbol)]
        # With many symbols, as in a whole file, only outside callers count, and one that was matched by name alone
        # counts only if its file imports the target, or the name can mean nothing else.
        likely = [
            edge
            for edge in found
            if len(symbols) <= 3
            or (
                edge.path not in files and (not edge.by_name or edge.path in dependants or _is_sole(graph, edge.callee))
            )
        ]
        callers = surest(likely)
        entries = governing(lookup, vetter, paths, symbols)
        around = governing(lookup, vetter, sorted({edge.path for edge in callers if not edge.by_name}), [])
        return Impact(paths, symbols, callers, dependants, entries, [entry for entry in around if entry not in entries])
