"""What a change would touch: the code that depends on it, and the entries that govern it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from brain.api.navigating import definitions, files_in
from brain.api.project import Project
from brain.api.reading import meaning_of, opened, settings_of
from brain.api.serving import Paths
from brain.code.edges import Edge, Edges, surest
from brain.code.graph import Definition, Graph
from brain.code.whereabouts import answers_to
from brain.git import diffs
from brain.model.entry import Entry
from brain.model.errors import UsageError
from brain.model.paths import is_glob
from brain.model.text import counted
from brain.model.words import last_part
from brain.recall import ranking
from brain.recall.vetting import Vetter
from brain.store.lookup import Lookup
from brain.work import claims, constraints
from brain.work.claims import Claim
from brain.work.constraints import Constraint

_MAX_SYMBOLS = 200  # whose callers are looked for
_ON_INTENT = 8  # entries
_WIDE, _SOME = 10, 3  # files that depend on a change
_TURNS = re.compile(
    r"\b(?:switch|replac|migrat|instead|remov|drop|delet|rewrit|revert|stop|swap|mov|chang|convert|us|adopt|add)", re.I
)


@dataclass(frozen=True)
class Impact:
    paths: list[str]
    symbols: list[Definition]
    callers: list[Edge]
    dependants: list[str]  # files that import those
    entries: list[Entry]  # that govern it
    nearby: list[Entry]  # that govern its callers


@dataclass
class Preflight:
    risk: Literal["low", "medium", "high"] = "low"
    reasons: list[str] = field(default_factory=list)
    conflicts: list[Entry] = field(default_factory=list)  # decisions that the intent may go against
    rejected: list[Entry] = field(default_factory=list)
    bugs: list[Entry] = field(default_factory=list)
    rules: list[Entry] = field(default_factory=list)
    other: list[Entry] = field(default_factory=list)
    dependants: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def governing(lookup: Lookup, vetter: Vetter, paths: list[str], symbols: list[Definition]) -> list[Entry]:
    """The entries on these symbols, and then those on these paths."""
    named = lookup.entries(row for symbol in symbols for row in lookup.naming("symbol", last_part(symbol.name)))

    def on_one(entry: Entry) -> bool:
        files = {anchor.partition("::")[0] for anchor in entry.anchors}
        return any(
            answers_to(s.name, name) and (not files or files & set(vetter.with_former_names([s.path])))
            for s in symbols
            for name in entry.symbols
        )

    on_paths = lookup.entries(vetter.on_paths(lookup, paths))
    return list({entry.key: entry for entry in vetter.sound([*filter(on_one, named), *on_paths])}.values())


def _target(project: Project, graph: Graph, target: str) -> tuple[list[str], list[Definition]]:
    repo = project.places.repo
    if (
        "::" not in target
        and (".." not in target or "/." in f"/{target}")
        and repo.path(path := project.relative(target)).exists()
    ):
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


def impact(project: Project, target: str) -> Impact:
    """Of a symbol, a path, or a commit or range."""
    with opened(project) as (index, vetter), Graph(project.places) as graph:
        paths, symbols = _target(project, graph, target)
        files, edges, lookup = [file for path in paths for file in files_in(graph, path)], Edges(graph), Lookup(index)
        dependants = graph.needed_by(files)
        found = [edge for symbol in symbols[:_MAX_SYMBOLS] for edge in edges.callers(symbol)]
        # For a whole file, guesses by name count only in files that import it.
        likely = [
            edge
            for edge in found
            if len(symbols) <= 3 or (edge.path not in files and (not edge.by_name or edge.path in dependants))
        ]
        callers = surest(likely)
        entries = governing(lookup, vetter, paths, symbols)
        around = governing(lookup, vetter, sorted({edge.path for edge in callers if not edge.by_name}), [])
        return Impact(paths, symbols, callers, dependants, entries, [entry for entry in around if entry not in entries])


def preflight(project: Project, paths: Paths = (), *, intent: str = "") -> Preflight:
    """What to know before changing some files, or before doing something; and how risky that is."""
    wanted, result = project.relatives(paths), Preflight()
    if not wanted and not intent.strip():
        raise UsageError("Name the paths that you will change, or say what you intend.")
    missing = [path for path in wanted if not is_glob(path) and not project.places.repo.path(path).exists()]
    result.warnings += [f"{path} does not exist yet." for path in missing]
    with opened(project) as (index, vetter):
        lookup = Lookup(index)
        meaning = meaning_of(project, settings_of(project), lookup, intent, result.warnings)
        matches = (
            [match.key for match in ranking.for_task(lookup, intent, [], meaning)[:_ON_INTENT]]
            if intent.strip()
            else []
        )
        meant = list(vetter.sound(index.load(matches)))
        found = {
            entry.key: entry
            for entry in [*meant, *governing(lookup, vetter, wanted, [])]
            if entry.kind not in ("plan", "term")
        }
        always = [entry for entry in vetter.sound(index.load(index.served(always=True))) if entry.key not in found]
    # With only an intent, the code at stake is that of the entries that it matches best.
    if reach := wanted or [path for entry in meant[:3] for path in entry.paths]:
        with Graph(project.places) as graph:
            files = {file for path in reach for file in files_in(graph, path)}
            result.dependants = graph.needed_by(files)
    for entry in found.values():
        if entry.state == "rejected" or entry.title.startswith("Tried and undone"):
            result.rejected.append(entry)
        elif entry.kind == "decision" and entry in meant and entry.state != "proposed" and _TURNS.search(intent):
            result.conflicts.append(entry)
        else:
            {"gotcha": result.bugs, "convention": result.rules}.get(entry.kind, result.other).append(entry)
    _rate(result, list(found.values()), meant[:3])
    result.rules += always
    result.claims = claims.on(project.places, reach)
    result.constraints = constraints.read(project.places, project.session)
    return result


def _rate(result: Preflight, entries: list[Entry], closest: list[Entry]) -> None:
    """By the one most severe entry, and by how far the change reaches. Many mild entries are still mild."""

    def severity(entry: Entry) -> tuple[int, str]:
        if entry in closest and (entry in result.conflicts or entry in result.rejected):
            return (
                3,
                f"it may go against {entry.id}"
                if entry in result.conflicts
                else f"{entry.id} ruled out something like it",
            )
        grave = {
            "an open bug": entry.state == "open",
            "checked": entry.check,
            "of high importance": entry.importance == "high",
        }
        if why := next((why for why, holds in grave.items() if holds), ""):
            return 2, f"{entry.id} is {why}"
        if entry.kind in ("gotcha", "decision", "convention") and entry.importance != "low":
            return 1, f"{entry.id} is a {entry.kind} on it"
        return 0, ""

    worst, why = max(map(severity, entries), key=lambda pair: pair[0], default=(0, ""))
    reach = (len(result.dependants) >= _SOME) + (len(result.dependants) >= _WIDE)
    result.risk = "high" if worst + reach >= 3 else "medium" if worst + reach >= 2 or worst == 1 else "low"
    depend = f"{counted(len(result.dependants), 'file depends', 'files depend')} on it" if result.dependants else ""
    result.reasons = list(filter(None, [why, depend]))
