"""The handle that every operation takes."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from brain.git.repo import Repo
from brain.model.errors import BrainError, UsageError
from brain.model.paths import is_glob, tidy
from brain.model.text import printable, repair
from brain.store.places import Places

LOG = "errors.log"
MAX_SESSION = 200


@dataclass(frozen=True)
class Project:
    """A worktree. It holds nothing open and remembers nothing, so it can be kept, and shared between threads."""

    places: Places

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
        """A path as a user gives it (absolute, from the current folder or from the root), from the root."""
        repo = self.places.repo
        text = repair(os.fspath(path)).replace("\\", "/")
        if not text.strip() or "\0" in text:
            raise UsageError(f"{text!r} is not a path.")
        if os.path.isabs(text):
            resolved = Path(text).parent.resolve() / Path(text).name
            inside = [p for p in (resolved, resolved.resolve()) if p.is_relative_to(self.root)]
            return tidy(inside[0].relative_to(self.root).as_posix() if inside else text)
        here = tidy(repo.prefix + text)
        if text.startswith((".", "~")) and not text[1:2].isalnum():
            return here
        first = text.partition("/")[0]
        from_root = is_glob(first) or (repo.path(first).exists() and not repo.path(repo.prefix + first).exists())
        return tidy(text) if from_root else here

    def relatives(self, paths: Iterable[str | os.PathLike[str]]) -> list[str]:
        return [self.relative(path) for path in several(paths)]


def several(values: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Names as a list. One string is one name, not its letters."""
    return [values] if isinstance(values, str) else [os.fspath(value) for value in values]


def with_commas(values: Iterable[str]) -> list[str]:
    """Names that may also be given several to a string."""
    return [name.strip() for text in several(values) for name in text.split(",") if name.strip()]


def open_project(folder: str | os.PathLike[str] = ".", *, session: str | None = None) -> Project:
    """The project whose worktree holds `folder`. What is done with it is put down to `session`, or BRAIN_SESSION."""
    project = Project(Places(Repo.find(Path(folder).absolute())))
    return project.in_session(session or os.environ.get("BRAIN_SESSION"))


def log_failure(error: BaseException) -> Path | None:
    """Keep an unexpected failure's traceback in the current clone's log. Returns the log, if there can be one."""
    from brain.store import log

    try:
        file = open_project().places.local / LOG
    except (BrainError, OSError):
        return None
    return file if log.record(file, error) else None
