"""Listing one folder of entry files. With a large memory this is most of a read's time, so it can start early.

This module is loaded before the rest of the library, and so imports next to nothing.
"""

import marshal
import os
import re
from contextlib import suppress
from functools import partial
from stat import S_ISDIR

from brain import forks
from brain.git import roots
from brain.model.paths import FOLDER
from brain.store import stamps
from brain.store.stamps import Packed

# An entry file's name ends in `.md`, and is neither hidden nor a README. This also finds such names in a string of
# names joined by slashes, so that one search can filter a whole folder.
ENTRY_NAME = r"(?i)(?<![^/])(?!\.|readme\.md(?:/|\Z))[^/]++(?<=\.md)"
# Bytes of an index, from which a second process saves more time than it takes. That is about 3,000 entries.
_LARGE = 12_000_000

Listed = tuple[list[str], list[Packed], list[str]]  # a folder's entry files, their statuses, and its folders

_started: list[tuple[int, int]] = []  # at most one process, with the pipe that it answers on
_early: dict[str, Listed] = {}  # its answer, by folder. Each is used once.


def start_early(folder: str) -> None:
    """Have a copy of this process list a large memory around a folder, while this one loads the library.

    It is for a command that has just started, and that reads memory without changing it.
    """
    with suppress(OSError, ValueError):
        root = roots.nearest(folder)
        if not root or os.path.getsize(os.path.join(root, ".git", "brain", "index.db")) < _LARGE:
            return
        if (os.cpu_count() or 1) > 1 and forks.are_safe():
            answer, to_parent = os.pipe()
            process = forks.start(partial(_send, os.path.join(root, FOLDER), answer, to_parent))
            os.close(to_parent)
            _started.append((process, answer))


def _send(memory: str, answer: int, to_parent: int) -> None:
    for inherited in (answer, 0, 1, 2):  # a host waits until everyone has closed its pipes
        os.close(inherited)
    with open(to_parent, "wb") as pipe:
        pipe.write(marshal.dumps(_of_each_kind(memory)))


def _of_each_kind(memory: str) -> dict[str, Listed]:
    if os.path.islink(memory):
        return {}
    return {found.path: _read(found.path) for found in os.scandir(memory) if found.is_dir(follow_symlinks=False)}


def of(path: str) -> Listed:
    if _started:
        process, answer = _started.pop()
        with open(answer, "rb") as pipe, suppress(EOFError, ValueError):  # if it failed, we find out why below
            _early.update(marshal.loads(pipe.read()))
        with suppress(ChildProcessError):
            os.waitpid(process, os.WNOHANG)
    return _early.pop(path, None) or _read(path)


def _read(path: str) -> Listed:
    names = os.listdir(path)
    # Looking names up from an open folder is quicker than resolving each whole path.
    handle = os.open(path, os.O_RDONLY) if os.stat in os.supports_dir_fd else None
    try:
        paths = names if handle is not None else [os.path.join(path, name) for name in names]
        statuses = list(map(stamps.packed, map(partial(os.lstat, dir_fd=handle), paths)))
    except FileNotFoundError:  # a file went while we were listing, as in a checkout, so start again
        return _read(path)
    finally:
        if handle is not None:
            os.close(handle)
    joined = f"/{'/'.join(names)}/"
    is_usual = joined.count(".md/") == len(names) and "/." not in joined and "/readme.md/" not in joined.lower()
    if is_usual and not any(map(S_ISDIR, set(map(stamps.mode_in, statuses)))):
        return names, statuses, []
    by_name = dict(zip(names, statuses, strict=True))
    folders = {name for name, status in by_name.items() if S_ISDIR(stamps.mode_in(status))}
    names = [name for name in re.findall(ENTRY_NAME, joined) if name not in folders]
    return names, [by_name[name] for name in names], sorted(name for name in folders if name[0] != ".")
