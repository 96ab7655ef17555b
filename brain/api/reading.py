"""Reading memory. These are the warm reads: they import no writer, and never wait for capture."""

import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from brain.api.project import Project, several
from brain.git.repo import environment
from brain.model.entry import STATUSES, Entry, Problem, kind_named
from brain.model.errors import UsageError
from brain.model.settings import Settings, checked
from brain.model.text import printable
from brain.recall import conversation, ranking
from brain.store import config, conversations, notes
from brain.store.index import Index

MAX_SESSION = 200


@dataclass(frozen=True)
class Entries:
    entries: list[Entry]
    omitted: int = 0  # matches beyond the limit
    problems: list[Problem] = field(default_factory=list)  # files that are not served
    warnings: list[str] = field(default_factory=list)


def _settings(project: Project, budget: int | None = None) -> Settings:
    project.places.check()
    return config.load(project.places, {} if budget is None else {"budget": checked("budget", budget)})


def _warnings(project: Project, settings: Settings) -> list[str]:
    """The check for missing hooks that costs no git call. `status` and `review` look closer."""
    if settings.wants_hooks and not project.places.pending.is_dir():
        return ["This clone has no brain hooks, so commits are not captured. Run `brain setup`."]
    return []


def _select(
    project: Project,
    *,
    query: str | None = None,
    path: str | None = None,
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = None,
) -> Entries:
    if status not in (*STATUSES, "all"):
        raise UsageError(f"There is no status called {status!r}.", f"Use {', '.join(STATUSES)} or all.")
    if limit is not None and limit < 1:
        raise UsageError("The limit must be 1 or more.")
    wanted_kind = kind_named(kind) if kind else None
    settings = _settings(project)
    with Index(project.places) as index:
        keys = index.keys(status=None if status == "all" else status, kind=wanted_kind, tag=tag)
        if query is not None:
            keys = ranking.for_query(index, query, set(keys))
        elif path is not None:
            keys = ranking.for_path(index, path, keys)
        entries = index.load(keys[:limit])
        return Entries(entries, len(keys) - len(entries), index.problems(), _warnings(project, settings))


def list_entries(
    project: Project,
    *,
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = None,
) -> Entries:
    """The entries, the weightiest and newest first. `status` may also be `all`."""
    return _select(project, kind=kind, tag=tag, status=status, limit=limit)


def search(
    project: Project,
    query: str,
    *,
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = 20,
) -> Entries:
    """The entries that match, best first. A query is only ever words: it has no operators."""
    return _select(project, query=query, kind=kind, tag=tag, status=status, limit=limit)


def why(project: Project, path: str | os.PathLike[str]) -> Entries:
    """The active entries about a file or folder, the most specific first."""
    return _select(project, path=project.relative(path))


def show(project: Project, ids: Iterable[str]) -> Entries:
    """Entries of any status, by id, unique prefix or label."""
    if not several(ids):
        raise UsageError("Name at least one entry.")
    settings = _settings(project)
    with Index(project.places) as index:
        return Entries([index.named(name) for name in several(ids)], warnings=_warnings(project, settings))


def conversation_start(
    project: Project,
    *,
    task: str = "",
    paths: Iterable[str | os.PathLike[str]] = (),
    session: str | None = None,
    reset: bool = False,
    budget: int | None = None,
) -> conversation.Answer:
    """The memory that applies to a task, less what this session has already been given."""
    if session and (len(session) > MAX_SESSION or printable(session) != session):
        raise UsageError(f"A session's name is printable text of at most {MAX_SESSION} characters.")
    settings = _settings(project, budget)
    name = session or os.urandom(4).hex()
    inside, warnings = [], _warnings(project, settings)
    for path in several(paths):
        try:
            inside.append(project.relative(path))
        except UsageError as error:  # an agent may well have a file open elsewhere
            warnings.append(error.message)
    _wake_worker(project)
    with Index(project.places) as index:
        problems = index.problems()  # also brings the index up to date before the conversation is locked

        def answer(known: conversations.Conversation) -> conversation.Answer:
            if reset:
                known.asked, known.seen = None, {}
            return conversation.answer(index, known, name, task, inside, settings.budget, name_it=not session)

        return replace(conversations.take_turn(project.places, name, answer), problems=problems, warnings=warnings)


def _wake_worker(project: Project) -> None:
    """Start capture in the background if a killed worker left notes behind."""
    if notes.waiting(project.places):
        null = subprocess.DEVNULL
        argv = [sys.executable, "-E", "-P", "-m", "brain.worker"]
        subprocess.Popen(
            argv, cwd=project.root, env=environment(), stdin=null, stdout=null, stderr=null, start_new_session=True
        )
