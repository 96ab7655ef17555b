"""Telling from the watchlist alone that a hook has nothing to say about a tool call.

Loading the library takes most of a hook's time, and most calls get no answer. This only ever saves that time: at any
doubt the call goes the long way, which decides what is said. Each module is imported only if the list calls for it,
and pathlib, which would add a tenth to the time, never.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from brain.git import roots
from brain.model.paths import is_glob, with_folders
from brain.model.tool_use import FileUse, ToolUse
from brain.store import watchlist
from brain.store.watchlist import Watchlist

_LOOK_CLOSER = ""  # in place of an entry's key
_MAX_READ = 1_000_000  # bytes of an edited file


def is_certain(folders: Sequence[str], session: str, use: ToolUse) -> bool:
    """Whether this call is sure to be neither refused nor told anything. `folders` are the ones that the host names."""
    try:
        return _is_certain(folders, session, use)
    except (OSError, ValueError):  # a file cannot be read, or a path has a character that none can have
        return False


def _is_certain(folders: Sequence[str], session: str, use: ToolUse) -> bool:
    root = roots.nearest(folders[0])
    if not root or not _is_ones_own(root) or any(roots.nearest(folder) != root for folder in folders[1:]):
        return False
    git_dir = _git_dir(root)
    listed = watchlist.read(git_dir)
    if not listed:
        return False
    if listed.watch.is_current():
        touched = {*_on_command(listed, root, folders[0], use.command), *_on_files(listed, root, use.files)}
        if _LOOK_CLOSER in touched or not _knows(listed, root, session, touched):
            return False
        if listed.watch.sees_no_change():  # this takes longest, so it comes last
            return not listed.by_the_clock
    watchlist.drop(git_dir)
    return False


def _is_ones_own(root: str) -> bool:
    """Whether to trust another user's repository is for git to say."""
    return not hasattr(os, "getuid") or os.lstat(os.path.join(root, ".git")).st_uid == os.getuid()


def _git_dir(root: str) -> str:
    dot_git = os.path.join(root, ".git")
    if not os.path.isfile(dot_git):
        return dot_git
    return os.path.join(root, os.fsdecode(_read(dot_git).removeprefix(b"gitdir: ").rstrip(b"\r\n")))


def _read(file: str) -> bytes:
    with open(file, "rb") as stream:
        return stream.read(_MAX_READ)


def _on_command(listed: Watchlist, root: str, start: str, line: str) -> Iterator[str]:
    """The keys of the entries that a shell line may be about."""
    if not line:
        return
    from brain.model import command_patterns, shell

    for command in shell.commands(line):
        if (folder := command_patterns.folder_of(command)) and roots.nearest(os.path.join(start, folder)) != root:
            yield _LOOK_CLOSER  # it may be another worktree
        for form in command_patterns.forms(command):
            yield from (key for key, pattern in listed.commands if command_patterns.fits(pattern, form))


def _on_files(listed: Watchlist, root: str, files: Sequence[FileUse]) -> Iterator[str]:
    """The keys of the entries that reading or editing these files may bring up."""
    edits = []
    for use in files:
        path = _plain_path(root, use.path)
        if path is None:
            yield _LOOK_CLOSER
            return
        keys = [key for name in with_folders(path) for key in listed.paths.get(name, ())]
        keys += [key for glob, own in listed.globs.items() if re.search(glob, path) for key in own]
        yield from keys
        if use.edits and not set(keys).isdisjoint(listed.judging):
            yield _LOOK_CLOSER
            return
        if use.edits:
            edits.append(use._replace(path=path))
    if edits and (listed.code or listed.ruled_out):
        yield from _on_edits(listed, root, edits)


def _plain_path(root: str, path: str) -> str | None:
    """A file's path from the root, unless something about it is unusual, such as a link or a nested repository."""
    if os.path.realpath(path) != os.path.normpath(path) or os.path.isdir(path) or roots.nearest(path) != root:
        return None
    name = os.path.relpath(path, root).replace(os.sep, "/")
    return None if is_glob(name) or "\\" in name or name != name.strip() or not name.isprintable() else name


def _on_edits(listed: Watchlist, root: str, edits: list[FileUse]) -> Iterator[str]:
    """The keys of the entries that the written code may be about, whatever file it is in."""
    files = {use.path: file for use in edits if os.path.isfile(file := os.path.join(root, use.path))}
    if any(os.path.getsize(file) > _MAX_READ for file in files.values()):
        yield _LOOK_CLOSER
        return

    def read(path: str) -> bytes:
        return _read(files[path]) if path in files else b""

    if listed.code:
        from brain.code.new_code import NewCode

        for new in (NewCode(use, read(use.path)) for use in edits):
            yield from (key for key, needs, pattern in listed.code if new.shows(needs, pattern))
    if listed.ruled_out:
        from brain.code import tool_edits

        # Only git knows what a file held before it was written whole, so all of that counts as new.
        if not tool_edits.change_of(edits, read, lambda _path: b"").came.isdisjoint(listed.ruled_out):
            yield _LOOK_CLOSER


def _knows(listed: Watchlist, root: str, session: str, keys: set[str]) -> bool:
    """Whether the conversation has been told these entries whole, and has no other news coming."""
    known = _conversation(listed, session)
    if known is None:
        return False
    if known.get("asked") is None:
        return not keys and not listed.greets
    is_up_to_date = known.get("settled") == root and known["asked"] > listed.watch.since
    return is_up_to_date and keys <= known["seen"].keys() - known["titled"]


def _conversation(listed: Watchlist, session: str) -> dict[str, Any] | None:
    """The fields of a `store.conversations.Conversation`: none for a new one, and None if they cannot be read."""
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{listed.conversations}?mode=ro", uri=True, timeout=0)) as db:
            row = db.execute("SELECT json FROM conversations WHERE session = ?", [session]).fetchone()
            return dict(json.loads(row[0])) if row else {}
    except (sqlite3.Error, ValueError):
        return None
