"""Reading several projects together. Nothing else ever carries one project's entries to another."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from brain.api._doctor import doctor
from brain.api._plans import list_plans
from brain.api._project import Project, open_project
from brain.api._search import search
from brain.api._work import Threads, list_threads
from brain.model.entry import Entry
from brain.model.errors import BrainError, Refused, UsageError
from brain.recall.search import Entries
from brain.reports.doctor import Check, Diagnosis
from brain.store import registry
from brain.store.config import settings_of
from brain.store.index import Index
from brain.work import plans

T = TypeVar("T")


@dataclass(frozen=True)
class KnownProject:
    root: str
    active: int = 0  # entries, other than the user's own
    problem: str = ""  # why it cannot be read


def _opened(root: Path) -> Project:
    project = open_project(root) if root.is_dir() else None
    if not project or project.root != root:
        raise BrainError("It is no longer there.", f"`brain projects --forget {root}` drops it from the list.")
    return project


def _each(read: Callable[[Project], T], warnings: list[str]) -> Iterator[tuple[str, T]]:
    """Yield each known project's root and what `read` gives for it. An unreadable one is skipped with a warning."""
    for root in registry.roots():
        try:
            yield str(root), read(_opened(root))
        except UsageError:
            raise
        except (BrainError, OSError) as error:
            warnings.append(f"skipped {root}: {' '.join(str(error).splitlines())}")


def _from(root: str, entries: list[Entry]) -> list[Entry]:
    """Mark entries with the project that they came from. The user's own belong to none."""
    return [replace(entry, project="" if entry.scope == "user" else root) for entry in entries]


def _once(entries: Iterator[Entry]) -> list[Entry]:
    """Drop the repeats of the user's own entries, which every project reads."""
    return list({(entry.project, entry.key): entry for entry in entries}.values())


def list_projects() -> list[KnownProject]:
    """The repositories in which this user has set brain up or used it."""
    found = []
    for root in registry.roots():
        try:
            places = _opened(root).places
            places.check()
            with Index(places) as index:
                active = sum(count for scope, count in index.counts("scope").items() if scope != "user")
                found.append(KnownProject(str(root), active))
        except BrainError as error:
            found.append(KnownProject(str(root), problem=error.message))
    return found


def forget_project(folder: str | os.PathLike[str]) -> None:
    """Take a repository off the list, until brain is next used in it. Nothing in it is changed."""
    root = Path(folder).resolve()
    if root not in registry.roots():
        raise BrainError(f"{root} is not a known project.", "`brain projects` lists them.")
    registry.forget(root)


def check_agent_may_read_all(project: Project) -> None:
    """Raise unless a person has opened their other projects to agents."""
    if not settings_of(project.places).allow_agent_all_projects:
        raise Refused(
            "Other projects are closed to agents here.",
            "A person can open them with the setting allow_agent_all_projects.",
        )


def search_all_projects(
    query: str, *, kind: str | None = None, tag: str | None = None, status: str = "active", limit: int | None = 20
) -> Entries:
    """Search every known project.

    Scores of different projects cannot be compared, so each one's best match comes before any one's second.
    """
    warnings: list[str] = []
    found = dict(
        _each(lambda project: search(project, query, kind=kind, tag=tag, status=status, limit=limit), warnings)
    )
    rounds = zip_longest(*(_from(root, one.entries) for root, one in found.items()))
    entries = _once(entry for some in rounds for entry in some if entry)
    omitted = sum(one.omitted for one in found.values()) + len(entries[limit:] if limit else [])
    return Entries(entries[:limit], omitted, warnings=warnings)


def plan_board_all_projects() -> plans.Board:
    """One board for every known project's plans."""
    warnings: list[str] = []
    entries = _once(plan for root, found in _each(list_plans, warnings) for plan in _from(root, found.entries))
    return replace(plans.board(sorted(entries, key=lambda plan: plan.due or "9")), warnings=warnings)


def list_threads_all_projects(*, everything: bool = False) -> Threads:
    """Every known project's threads, the latest first."""
    warnings: list[str] = []
    found = _each(lambda project: list_threads(project, everything=everything), warnings)
    return Threads(
        sorted((thread for _, some in found for thread in some.threads), key=lambda thread: -thread.updated), warnings
    )


def doctor_all_projects() -> Diagnosis:
    """Run `doctor` in each known project."""
    checks = []
    for root in registry.roots():
        try:
            checks += [replace(check, project=str(root)) for check in doctor(_opened(root)).checks]
        except BrainError as error:
            checks.append(Check("store", False, error.message, error.hint, str(root)))
    return Diagnosis(all(check.ok for check in checks), checks)
