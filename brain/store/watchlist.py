"""The watchlist: the files, commands and code that memory speaks of, for as long as memory stays as it is.

`recall.watching` writes it, and `recall.silence` reads it. A hook does that before it loads the library, so this module
imports next to nothing. The list may be lost at any time.
"""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from brain import __version__
from brain.model.dates import today
from brain.model.errors import BrainError
from brain.store import stamps
from brain.store.stamps import Packed

# No list is trusted for longer than this. It bounds what no file's status shows, such as a fetch or a thread's age.
_TRUSTED_NS = 600 * 10**9

Folder = str | os.PathLike[str]


class Watch(NamedTuple):
    """All that an answer depends on, as it was at one moment."""

    since: int  # in nanoseconds
    surroundings: list[str]
    files: list[str]
    status: int  # of all those files together

    def is_current(self) -> bool:
        return 0 <= time.time_ns() - self.since < _TRUSTED_NS and self.surroundings == _surroundings()

    def sees_no_change(self) -> bool:
        return self.status == _together(_statuses(self.files))


class Watchlist(NamedTuple):
    """Entries are named by key. The empty key stands for something that always calls for a closer look."""

    watch: Watch
    conversations: str  # the URI of their database
    by_the_clock: bool  # a constraint or a claim holds, and may end at any moment
    greets: bool  # a new conversation is told something, whatever it does
    paths: dict[str, list[str]]  # the entries on each file and folder
    globs: dict[str, list[str]]  # and on each glob, by its regular expression
    judging: list[str]  # the entries that judge each edit of their files, however often they have been told
    commands: list[tuple[str, list[str]]]  # an entry, and a pattern of `model.command_patterns`
    code: list[tuple[str, list[list[str]], str]]  # an entry, and the needs and pattern of a cue of `model.code_rules`
    ruled_out: list[int]  # hashes of the code that must not come back


def watch(files: Iterable[str]) -> Watch | None:
    """Start to watch some files, which need not exist. None if one has changed too recently to be watched."""
    now, files = time.time_ns(), list(files)
    statuses = _statuses(files)
    if not all(stamps.of(stamps.Status(*one), now) for one in statuses if one):
        return None
    return Watch(now, _surroundings(), files, _together(statuses))


def _surroundings() -> list[str]:
    variables = (f"{name}={value}" for name, value in os.environ.items() if name.startswith(("BRAIN_", "XDG_", "HOME")))
    return [__version__, today(), *sorted(one for one in variables if not one.startswith("XDG_SESSION"))]


def _statuses(files: list[str]) -> list[Packed | None]:
    statuses: list[Packed | None] = []
    for file in files:
        try:
            statuses.append(stamps.packed(os.stat(file)))
        except OSError:
            statuses.append(None)
    return statuses


def _together(statuses: list[Packed | None]) -> int:
    """Unlike that of a string, the hash of numbers is the same in every process."""
    return hash(tuple(one or 0 for one in statuses))


def file(git_dir: Folder) -> str:
    return os.path.join(git_dir, "brain", "watchlist.json")


def read(git_dir: Folder) -> Watchlist | None:
    """The worktree's list, which may no longer hold. A damaged one is dropped."""
    try:
        with open(file(git_dir), "rb") as stream:
            fields: dict[str, Any] = json.load(stream)
        return Watchlist(Watch(*fields.pop("watch")), **fields)
    except OSError:
        return None
    except (ValueError, TypeError, LookupError):
        drop(git_dir)
        return None


def write(git_dir: Folder, watchlist: Watchlist) -> None:
    from pathlib import Path

    from brain import atomic

    with suppress(OSError, BrainError):  # as in a read-only sandbox
        atomic.write(Path(file(git_dir)), json.dumps(watchlist._asdict()).encode())


def drop(git_dir: Folder) -> None:
    """Have the next hook on a tool call make a new list."""
    with suppress(OSError):
        os.unlink(file(git_dir))
