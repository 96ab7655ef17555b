"""The handle that every operation takes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from brain.git.location import roots_around
from brain.git.repo import Repo
from brain.model.entry import Entry as Entry, Problem as Problem
from brain.model.errors import BrainError as BrainError, Refused as Refused, UsageError as UsageError
from brain.model.names import several
from brain.model.text import printable
from brain.store.places import Places

Paths = Iterable[str | os.PathLike[str]]

MAX_SESSION = 200


@dataclass(frozen=True)
class Project:
    """A worktree. It holds nothing open and remembers nothing, so it can be kept, and shared between threads."""

    places: Places
    # Set by `LiveQueue`, which follows commits and assesses candidates itself, so that each decision need not.
    in_review: bool = False

    @property
    def root(self) -> Path:
        return self.places.repo.root

    @property
    def session(self) -> str:
        return self.places.session

    def in_session(self, session: str | None) -> "Project":
        """The same worktree, for a conversation with this name."""
        if session and (len(session) > MAX_SESSION or printable(session) != session):
            raise UsageError(f"A session's name is printable text of at most {MAX_SESSION} characters.")
        return Project(replace(self.places, session=session)) if session else self

    def relative(self, path: str | os.PathLike[str]) -> str:
        """Make a user's path (absolute, or from the current folder or the root) relative to the root."""
        return self.places.relative(path)

    def relatives(self, paths: Iterable[str | os.PathLike[str]]) -> list[str]:
        return self.places.relatives(paths)

    def by_worktree(self, paths: Paths) -> list[tuple["Project", list[str]]]:
        """Sort paths by the worktree of this clone that holds each. There is always at least one group.

        Another worktree's paths are given from its root. The rest stay with this project as they were written, so that
        it can say what is wrong with one.
        """
        groups: dict[Path, tuple[Project, list[str]]] = {}
        for path in several(paths):
            owner, name = self, path
            with suppress(UsageError):
                repo, relative = self.places.locate(path)
                if repo.root != self.root:
                    owner, name = Project(replace(self.places, repo=repo)), relative
            groups.setdefault(owner.root, (owner, []))[1].append(name)
        return list(groups.values()) or [(self, [])]

    def holding(self, paths: Paths) -> tuple["Project", list[str]]:
        """The one group of `by_worktree`. Raises if the paths are in several worktrees."""
        first, *others = self.by_worktree(paths)
        if others:
            raise UsageError(
                f"The paths are in different worktrees: {first[0].root} and {others[0][0].root}.",
                "Each has its own entries and code, so name the files of one at a time.",
            )
        return first


def open_project(folder: str | os.PathLike[str] = ".", *, session: str | None = None) -> Project:
    """Open the project whose worktree holds `folder`. Its actions are recorded under `session`, or BRAIN_SESSION."""
    project = Project(Places(Repo.find(Path(folder).absolute())))
    return project.in_session(session or os.environ.get("BRAIN_SESSION"))


def open_project_for(paths: Paths, folder: str | os.PathLike[str] = ".", *, session: str | None = None) -> Project:
    """Open the project of `folder` or, if brain is not set up there, that of the first absolute path where it is."""
    absolute = [Path(os.path.realpath(path)) for path in several(paths) if os.path.isabs(path) and "\0" not in path]
    for start in chain([folder], *map(roots_around, absolute)):
        with suppress(BrainError, OSError):
            if (project := open_project(start, session=session)).places.set_up:
                return project
    return open_project(folder, session=session)


def log_failure(error: BaseException) -> Path | None:
    """Keep an unexpected failure's traceback in the current clone's log. Returns the log, if there can be one."""
    from brain.store import log

    try:
        file = open_project().places.error_log
    except (BrainError, OSError):
        return None
    return file if log.record(file, error) else None
