"""Constraints that hold for now, and making one last."""

import time
from collections.abc import Iterable
from dataclasses import replace

from brain.api.project import Project, several
from brain.api.proposing import Captured, queue
from brain.capture.text import whole
from brain.model import names, stances
from brain.model.candidate import id_for
from brain.model.dates import duration, utc_date
from brain.model.errors import BrainError, Refused, UsageError
from brain.model.text import one_line
from brain.work import constraints
from brain.work.constraints import Constraint
from brain.work.texts import kept

MAX_CONSTRAINTS = 20


def set_constraint(
    project: Project, text: str, *, session: str | None = None, lasting: str = "12h", by_agent: bool = False
) -> Constraint:
    """Tell it to every conversation in this worktree, or to one `session`, until it is cleared or expires."""
    said, only = (
        one_line(kept(text, "constraint", constraints.MAX_TEXT)),
        project.in_session(session).session if session else "",
    )
    id_ = "c" + id_for(f"{said} {only or project.root} {by_agent}")[:6]
    if sum(one.id != id_ for one in list_constraints(project)) >= MAX_CONSTRAINTS:
        raise UsageError(f"This worktree already has {MAX_CONSTRAINTS} constraints.", "Clear some first.")
    expires = time.time() + duration(lasting, 30)
    constraint = Constraint(
        id=id_, text=said, folder=str(project.root), session=only, expires=expires, by_agent=by_agent
    )
    constraints.put(project.places, constraint)
    return constraint


def list_constraints(project: Project, *, session: str | None = None) -> list[Constraint]:
    """Those that hold for a session; without one, all of this worktree's."""
    project.places.check()
    return constraints.read(project.places, session)


def _chosen(project: Project, ids: list[str], session: str | None) -> list[Constraint]:
    held = {one.id: one for one in list_constraints(project, session=session)}
    options = [(one.id, one.text, one.text) for one in held.values()]
    named = [held[names.resolve(id_, options, "constraint", "`brain session show` lists them.")] for id_ in ids]
    return named or [one for one in held.values() if not session or one.session]


def clear_constraints(
    project: Project, ids: Iterable[str] = (), *, session: str | None = None, by_agent: bool = False
) -> list[Constraint]:
    """Lift these, or all. An agent can lift only what an agent has set."""
    chosen = _chosen(project, several(ids), session)
    if by_agent and several(ids) and not all(one.by_agent for one in chosen):
        raise Refused("A person set that constraint, so only a person can lift it.")
    chosen = [one for one in chosen if one.by_agent or not by_agent]
    constraints.lift(project.places, chosen)
    return chosen


def promote_constraints(
    project: Project, ids: Iterable[str] = (), *, session: str | None = None, by_agent: bool = False
) -> Captured:
    """Propose these, or all, as lasting memory: a preference where it names a skill, or else a rule for every task."""
    if not (chosen := _chosen(project, several(ids), session)):
        raise BrainError("There is no constraint to promote.")
    proposals = []
    for one in chosen:
        stance = stances.read(one.text)
        is_skill = bool(stance and " " not in stance.target)
        lesson = whole(one.text, "preference" if is_skill else "convention", "it was a temporary constraint", 0.65)
        candidate = lesson.propose(
            "agent" if by_agent or one.by_agent else "capture", {"via": "session"}, [], utc_date()
        )
        proposals.append(replace(candidate, entry=replace(candidate.entry, always=not is_skill)))
    return queue(project, proposals, dry_run=False)
