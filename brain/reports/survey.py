"""All of memory at once, and how it lies over the repository: what the terminal browser and the web page show."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from brain.code import anchors
from brain.git import activity
from brain.model.entry import Entry, Problem
from brain.model.links import Link, Web
from brain.model.paths import fixed_folder, with_folders
from brain.recall.applying import Applying
from brain.recall.bulk_vetting import all_marked
from brain.recall.reading import opened
from brain.store.lookup import Lookup
from brain.store.places import FOLDER, Places

_COMMITS = 3000  # fixes are counted in this many of the latest commits
_NARROW = 30  # a folder or glob that reaches more files than this says little about any one of them


@dataclass(frozen=True)
class Survey:
    name: str
    branch: str | None
    entries: list[Entry]  # of any status, and not checked against the code
    links: list[Link]
    problems: list[Problem]


@dataclass(frozen=True)
class Doubt:
    why: str
    withheld: bool  # all its code is gone


@dataclass(frozen=True)
class FileMemory:
    path: str
    entries: list[str]  # the ids of the active entries that apply to it, as `why` lists them
    fixes: int
    ended: list[str] = field(default_factory=list)  # and of the superseded and retired ones


@dataclass(frozen=True)
class Coverage:
    files: list[FileMemory]
    broad: dict[str, list[str]]  # for each folder, the entries that are about much of it
    commits: int  # in how many of the latest the fixes were counted
    others: list[FileMemory] = field(default_factory=list)  # the folders, and the other paths that entries name


def survey(places: Places, *, own: bool = True) -> Survey:
    """Load the entries of every status, and the links that have both ends among them."""
    with opened(places) as (index, _):
        entries = [entry for entry in index.load(index.keys(status=None)) if own or entry.scope != "user"]
        problems = [problem for problem in index.problems() if own or problem.file.startswith(f"{FOLDER}/")]
        repo = places.repo
        ids = {entry.key: entry.id for entry in entries}
        whole = (link for link in Web.of(index.links()).links if link.source in ids and link.target in ids)
        links = [Link(ids[link.source], link.relation, ids[link.target]) for link in whole]
        return Survey(repo.main_root.name, repo.branch(), entries, links, problems)


def doubts(places: Places) -> dict[str, Doubt]:
    with opened(places) as (index, vetter):
        marked = all_marked(vetter, index.load(index.keys(status="active")))
        return {entry.id: Doubt(entry.stale, entry.key in vetter.withheld) for entry in marked if entry.stale}


def coverage(places: Places, *, own: bool = False) -> Coverage:
    """Ask what applies to each tracked file, to each folder, and to whatever else an entry names."""
    repo = places.repo
    files = [path for path in repo.files() if not path.startswith(f"{FOLDER}/")]
    fixes, commits = activity.times_fixed(repo, _COMMITS) if repo.head() else (Counter[str](), 0)
    with opened(places) as (index, vetter):
        entries = {one.key: one for one in index.load(index.keys(status=None)) if own or one.scope != "user"}
        all_marked(vetter, list(entries.values()))  # this notices the symbols that have moved to another file
        applying = Applying(Lookup(index), vetter)

        @cache  # most files get the same answer as their neighbours
        def ids_in(rows: tuple[int, ...]) -> tuple[list[str], list[str]]:
            found = [entries[key] for key in index.keys(status=None, among=list(rows)) if key in entries]
            return [e.id for e in found if e.status == "active"], [e.id for e in found if e.status != "active"]

        def about(path: str) -> FileMemory:
            active, ended = ids_in(tuple(applying.to(path)))
            return FileMemory(path, list(active), fixes[path], list(ended))

        folders = {".", *(folder for path in files for folder in with_folders(path)[1:])}
        named = {path for entry in entries.values() for path in entry.paths}
        named.update(anchor.partition("::")[0] for entry in entries.values() for anchor in entry.anchors)
        on_files = [about(path) for path in files]
        others = [about(path) for path in sorted((folders | named).difference(files)) if anchors.in_repository(path)]
    return Coverage(on_files, _broad(entries.values(), on_files, folders), commits, others)


def _broad(entries: Iterable[Entry], files: list[FileMemory], folders: set[str]) -> dict[str, list[str]]:
    """The entries that apply to many files, by the folders that they name or that their globs start in."""
    reach = Counter(id_ for file in files for id_ in file.entries)
    broad = defaultdict(list)
    for entry in entries:
        if reach[entry.id] > _NARROW:
            starts = (path if path in folders else fixed_folder(path) or "." for path in entry.paths)
            for folder in folders.intersection(starts):
                broad[folder].append(entry.id)
    return dict(broad)
