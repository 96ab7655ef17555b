"""`brain why`: the entries about some code and, for a person, what nobody has reviewed yet."""

import os
import posixpath
import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from brain.api._project import Project
from brain.git import absent
from brain.model.errors import BrainError, UsageError
from brain.model.paths import is_glob
from brain.model.text import counted
from brain.recall import search as _search
from brain.recall.search import Entries

if TYPE_CHECKING:  # these load the scorer and GitPython, which a read of the entries alone does without
    from brain.capture.learn.about_code import Unreviewed
    from brain.capture.proposals import Captured
    from brain.work.claims import Claim

# `:12`, `:12-20`, or `:12:5` with the column that compilers and grep add.
_LINES = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?")
# `#L12` or `#L12-L20`, as in a link to GitHub or GitLab, perhaps with columns: `#L12C5-L20C9`.
_LINKED_LINES = re.compile(r"(.+)#L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")


@dataclass(frozen=True)
class Why(Entries):
    claims: list["Claim"] = field(default_factory=list)
    path: str = ""
    lines: tuple[int, int] | None = None  # the first and last, if some were asked about
    unreviewed: "Unreviewed | None" = None  # not memory, so it must not be passed to an agent
    missing: bool = False  # the work tree has no such file or folder


def why(project: Project, path: str | os.PathLike[str], *, history: bool = False) -> Why:
    """The active entries about a file, `FILE:LINE` or folder, the most specific first; and who has claimed it.

    `history` adds `unreviewed`, which is for a person: the lessons of its commits, and the candidates that wait.
    """
    from brain.work import claims

    project, [path] = project.holding([path])
    places = project.places
    wanted, lines, length = _place(project, path)
    entries = _search.select(places, path=wanted)
    missing = not (is_glob(wanted) or absent.exists(places.repo, wanted))
    found = Why(**vars(entries), claims=claims.on(places, [wanted]), path=wanted, lines=lines, missing=missing)
    if missing:  # not an error, because a deleted file still has its entries and its history
        found.warnings.append(f"{wanted} does not exist. {_hint(wanted)}".strip())
    if not history:
        return found

    from brain.capture.learn.about_code import Inquiry
    from brain.review import unreviewed

    try:
        with unreviewed.reading(places) as txn:
            return replace(found, unreviewed=Inquiry(txn, wanted, lines, length, warnings=found.warnings).answer())
    except BrainError as error:  # the entries are still worth showing
        found.warnings.append(f"The history is left out. {error.message}")
        return found


def _hint(wanted: str) -> str:
    """What may have been meant by something that is no path."""
    if re.search("[:#]", wanted):
        return "Give lines as FILE:12, FILE:12-20 or FILE#L12."
    name = posixpath.basename(wanted)
    return f"For a function or class: brain impact {name}" if name.isidentifier() else ""


def queue_lesson(project: Project, path: str | os.PathLike[str], id_: str) -> "Captured":
    """Queue one of the lessons that `why` found in the history of this path, by its id or the start of that."""
    from brain.capture import pending
    from brain.capture.learn import about_code, from_history
    from brain.capture.proposals import Captured
    from brain.code.whereabouts import Whereabouts
    from brain.review import unreviewed

    project, [path] = project.holding([path])
    places = project.places
    places.check()
    wanted, lines, length = _place(project, path)
    start = id_.strip().lower()
    if len(start) < 4:
        raise UsageError(f"{id_!r} is too short for an id.", "Give at least four of its characters.")
    with unreviewed.reading(places) as txn:
        if known := txn.queue.get(start):
            return Captured([], [known])
        lessons = about_code.Inquiry(txn, wanted, lines, length, seconds=None).lessons()
        lesson = next((one for one in lessons if one.id.startswith(start)), None)
    if not lesson:
        raise BrainError(f"The history of {os.fspath(path)} has no new lesson {id_}.", "`brain why` lists them.")
    with Whereabouts(places) as where:
        return pending.queue(places, [from_history.anchored_today(where, lesson)], dry_run=False)


def _place(project: Project, given: str | os.PathLike[str]) -> tuple[str, tuple[int, int] | None, int]:
    """The path, the first and last line if it ends in some, and then the file's length. A real name wins."""
    repo = project.places.repo
    whole = project.relative(given)
    linked = _LINKED_LINES.fullmatch(os.fspath(given))
    named = linked or _LINES.fullmatch(os.fspath(given))
    if not named or os.path.lexists(repo.path(whole)):
        return whole, None, 0
    path, first, last = project.relative(named[1]), int(named[2]), int(named[3] or named[2])
    longer = project.relative(f"{named[1]}:{named[2]}")
    if not linked and named[3] is None and os.path.lexists(repo.path(longer)):
        path, first = longer, int(os.fspath(given).rstrip(":").rpartition(":")[2])  # line 5 of the file `log:12`
        last = first
    if not os.path.lexists(repo.path(path)):
        return path, None, 0  # a deleted file has no lines, so the answer is about all of it
    if not repo.has_file(repo.path(path)):
        raise UsageError(f"{path} is not a file of this repository, so it has no lines.")
    with repo.path(path).open("rb") as stream:
        length = sum(1 for _ in stream)
    if last < first:
        raise UsageError(f"The lines {first}-{last} run backwards.")
    if not 1 <= first <= length:
        raise UsageError(f"{path} has {counted(length, 'line')}, so there is no line {first}.")
    return path, (first, min(last, length)), length
