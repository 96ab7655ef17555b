"""Telling the clone's other worktrees which files one is working on."""

from dataclasses import dataclass, field

from brain.api.project import Project
from brain.api.serving import Paths
from brain.model.dates import duration
from brain.model.errors import UsageError
from brain.model.text import one_line
from brain.work import claims
from brain.work.claims import Claim
from brain.work.texts import kept

MAX_PATHS = 200


@dataclass(frozen=True)
class Claims:
    claims: list[Claim]  # that were made, released or listed
    conflicts: list[Claim] = field(default_factory=list)  # other holders', which are in the way


def _holder(project: Project, holder: str | None) -> str:
    project.places.check()
    return one_line(kept(holder, "holder's name", 200)) if holder else project.session if holder is None else ""


def claim(project: Project, paths: Paths, *, holder: str | None = None, note: str = "", lasting: str = "2h") -> Claims:
    """Claim all of these files, folders or globs, or none if another holds one. Claiming again renews."""
    wanted = list(dict.fromkeys(project.relatives(paths)))
    if not 0 < len(wanted) <= MAX_PATHS:
        raise UsageError(f"Name between 1 and {MAX_PATHS} paths.", "A folder or a glob claims many files.")
    said = one_line(kept(note, "note", 200)) if note else ""
    return Claims(*claims.take(project.places, wanted, _holder(project, holder), said, duration(lasting, 7)))


def release(project: Project, paths: Paths = (), *, holder: str | None = None, force: bool = False) -> Claims:
    """Release one's claims on these paths, or all of them. The `holder` "" is anyone here; `force` is anyone at all."""
    wanted = project.relatives(paths)
    if force and not wanted:
        raise UsageError("Name the paths to release by force.")
    return Claims(*claims.release(project.places, wanted, _holder(project, holder), force=force))


def list_claims(project: Project) -> Claims:
    """All worktrees' live claims."""
    project.places.check()
    return Claims(claims.on(project.places))
